// Several threads raise one shared flag with an atomic operation.
// options: --notes --checks=-smem-bank-conflict
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int kThreads = 128;

__global__ void halve_if_any_large(const float *in, float *out, float limit) {
  __shared__ int any_large;
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (threadIdx.x == 0) any_large = 0;
  __syncthreads();
  const float v = in[i];
  if (v > limit) atomicOr(&any_large, 1);
  __syncthreads();
  out[i] = any_large ? 0.5f * v : v;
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
  float *in = device_array<float>(2 * kThreads), *out = device_array<float>(2 * kThreads);
  halve_if_any_large<<<2, kThreads>>>(in, out, 60.0f);
  cudaDeviceSynchronize();
  return 0;
}
