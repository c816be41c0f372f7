// Histogram bins are cleared with plain stores and updated atomically by other threads with no barrier in between.
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int kThreads = 128;
constexpr int kBins = 48;

__global__ void weighted_bins(const unsigned *keys, const float *weights, float *out, int n) {
  __shared__ float bins[kBins];
  for (int b = threadIdx.x; b < kBins; b += blockDim.x) bins[b] = 0.0f; // note: "writes 'bins"
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    atomicAdd(&bins[keys[i] % kBins], weights[i]); // expect: warning smem-missing-barrier "missing block barrier"
  __syncthreads();
  for (int b = threadIdx.x; b < kBins; b += blockDim.x) out[b] = bins[b];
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
  const int n = argc > 1 ? atoi(argv[1]) : 1000;
  if (n < 1 || n > 100000) return 0;
  unsigned *keys = device_array<unsigned>(n);
  float *weights = device_array<float>(n), *out = device_array<float>(kBins);
  weighted_bins<<<1, kThreads>>>(keys, weights, out, n);
  cudaDeviceSynchronize();
  return 0;
}
