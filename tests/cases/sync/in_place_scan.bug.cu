// A doubling scan updates one array in place, so within a step a thread reads a cell that another thread writes.
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int kThreads = 128;

struct Larger {
  __device__ int operator()(int a, int b) const { return a > b ? a : b; }
};

template <typename Op> __global__ void running_extreme(const int *in, int *out, int n, Op op) {
  __shared__ int line[kThreads];
  const int t = threadIdx.x;
  if (t < n) line[t] = in[t];
  __syncthreads();
  for (int reach = 1; reach < n; reach *= 2) {
    if (t >= reach && t < n) line[t] = op(line[t], line[t - reach]); // expect: warning smem-race "race on 'line'"
    __syncthreads();
  }
  if (t < n) out[t] = line[t];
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
  const int n = argc > 1 ? atoi(argv[1]) : 100;
  if (n < 1 || n > kThreads) return 0;
  int *in = device_array<int>(n), *out = device_array<int>(n);
  running_extreme<<<1, kThreads>>>(in, out, n, Larger());
  cudaDeviceSynchronize();
  return 0;
}
