// One thread reserves an output range and publishes its start in a shared scalar; the block reads it with no barrier.
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int kThreads = 128;

__global__ void append_scaled(const int *in, int *out, int *cursor, int factor) {
  __shared__ int range_start;
  const int t = threadIdx.x;
  if (t == 0) range_start = 0;
  __syncthreads();
  const int value = in[blockIdx.x * kThreads + t] * factor;
  if (t == kThreads - 1) range_start = atomicAdd(cursor, kThreads); // note: "writes 'range_start"
  out[range_start + t] = value; // expect: error smem-missing-barrier "missing block barrier"
}

template <typename T> static T *device_array(int n) {
  T *host = static_cast<T *>(malloc(n * sizeof(T)));
  for (int i = 0; i < n; ++i) host[i] = static_cast<T>(1 + (i * 37 + 11) % 97);
  T *dev = nullptr;
  cudaMalloc(&dev, n * sizeof(T));
  cudaMemcpy(dev, host, n * sizeof(T), cudaMemcpyHostToDevice);
  free(host);
  return dev;
}

int main() {
  int *in = device_array<int>(2 * kThreads), *out = device_array<int>(2 * kThreads);
  int *cursor = device_array<int>(1);
  cudaMemset(cursor, 0, sizeof(int));
  append_scaled<<<2, kThreads>>>(in, out, cursor, 3);
  cudaDeviceSynchronize();
  return 0;
}
