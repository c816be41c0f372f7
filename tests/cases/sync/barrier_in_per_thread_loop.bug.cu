// A strided loop bounded by each thread's own index contains barriers, so some threads run fewer of them.
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int kThreads = 128;

__global__ void pair_differences(const float *in, float *out, int n) {
  __shared__ float chunk[kThreads];
  const int t = threadIdx.x;
  chunk[t] = 0.0f;
  __syncthreads();
  for (int i = t; i < n; i += kThreads) {
    chunk[t] = in[i];
    __syncthreads(); // expect: warning smem-divergent-barrier "has left the kernel"
    out[i] = chunk[t] - chunk[t ^ 1];
    __syncthreads();
  }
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
  const int groups = argc > 1 ? atoi(argv[1]) : 7;
  if (groups < 1 || groups > 1000) return 0;
  const int n = groups * 32;
  float *in = device_array<float>(n), *out = device_array<float>(n);
  pair_differences<<<1, kThreads>>>(in, out, n);
  cudaDeviceSynchronize();
  return 0;
}
