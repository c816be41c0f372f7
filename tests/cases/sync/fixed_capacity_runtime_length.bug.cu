// A fixed-size shared array is indexed up to the sum of two run-time lengths that nothing limits.
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int kThreads = 128;
constexpr int kCapacity = 256;

__global__ void rank_of_first(const float *in, int *out, int recent, int older) {
  __shared__ float merit[kCapacity];
  const int count = recent + older;
  for (int i = threadIdx.x; i < count; i += blockDim.x) merit[i] = i < recent ? in[i] : 0.5f * in[i]; // expect: warning smem-out-of-bounds "past the end"
  __syncthreads();
  const float mine = in[threadIdx.x];
  int rank = 0;
  for (int i = 0; i < count; ++i) rank += merit[i] > mine; // expect: warning smem-out-of-bounds "past the end"
  out[threadIdx.x] = rank;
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

int main(int argc, char **argv) {
  const int recent = 200;
  const int older = argc > 1 ? atoi(argv[1]) : 400;
  if (older < 0 || older > 100000) return 0;
  float *in = device_array<float>(recent + older);
  int *out = device_array<int>(kThreads);
  rank_of_first<<<1, kThreads>>>(in, out, recent, older);
  cudaDeviceSynchronize();
  return 0;
}
