// Worker warps reuse the operand area for partial results; their named barrier follows the stores but none precedes them.
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int kLoaders = 32;
constexpr int kWorkers = 64;

__device__ __forceinline__ void workers_meet() {
  asm volatile("bar.sync 1, %0;" ::"n"(kWorkers) : "memory");
}

__global__ void split_product(const float *vec, const float *matrix, float *out, int depth) {
  extern __shared__ float pool[];
  float *operand = pool;
  float *partial = pool;
  if (threadIdx.x < kLoaders)
    for (int k = threadIdx.x; k < depth; k += kLoaders) operand[k] = vec[k];
  __syncthreads();
  if (threadIdx.x >= kLoaders) {
    const int w = threadIdx.x - kLoaders;
    float acc = 0.0f;
    for (int k = w / 32; k < depth; k += 2) acc += operand[k] * matrix[k * 32 + w % 32]; // note: "reads 'pool"
    partial[w] = acc; // expect: error smem-missing-barrier "missing block barrier"
    workers_meet();
    if (w < 32) out[w] = partial[w] + partial[w + 32];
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

int main() {
  const int depth = 128;
  float *vec = device_array<float>(depth), *matrix = device_array<float>(depth * 32);
  float *out = device_array<float>(32);
  split_product<<<1, kLoaders + kWorkers, depth * sizeof(float)>>>(vec, matrix, out, depth);
  cudaDeviceSynchronize();
  return 0;
}
