// Only in-range threads fill their shared cell, but the tree reduction reads every cell.
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int kThreads = 128;

__global__ void partial_dots(const float *a, const float *b, float *out, int n) {
  __shared__ float term[kThreads];
  const int t = threadIdx.x, i = blockIdx.x * kThreads + t;
  if (i < n) term[t] = a[i] * b[i];
  __syncthreads();
  for (int gap = kThreads / 2; gap > 0; gap /= 2) {
    if (t < gap) term[t] += term[t + gap]; // expect: warning smem-uninitialized-read "'term"
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = term[0];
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
  const int n = argc > 1 ? atoi(argv[1]) : 200;
  if (n < 1 || n > 2 * kThreads) return 0;
  float *a = device_array<float>(n), *b = device_array<float>(n), *out = device_array<float>(2);
  partial_dots<<<2, kThreads>>>(a, b, out, n);
  cudaDeviceSynchronize();
  return 0;
}
