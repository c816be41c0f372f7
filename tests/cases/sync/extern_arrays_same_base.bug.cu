// Two extern shared arrays are treated as separate but start at the same address, so different threads write the same word.
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int kThreads = 64;

__global__ void pair_up(const float *weights_in, const int *labels_in, float *out, int n) {
  extern __shared__ float weights[];
  extern __shared__ int labels[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    weights[i] = weights_in[i]; // note: "writes 'weights"
    labels[n - 1 - i] = labels_in[i]; // expect: warning smem-missing-barrier "missing block barrier"
  }
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = weights[(i + 1) % n] * labels[i];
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
  const int n = argc > 1 ? atoi(argv[1]) : 128;
  if (n < 1 || n > 4096) return 0;
  float *weights = device_array<float>(n), *out = device_array<float>(n);
  int *labels = device_array<int>(n);
  pair_up<<<1, kThreads, n * (sizeof(float) + sizeof(int))>>>(weights, labels, out, n);
  cudaDeviceSynchronize();
  return 0;
}
