// All 32 lanes finish a reduction in place through a volatile pointer, so one statement reads cells that other lanes write.
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int kThreads = 128;

template <typename T> __device__ void fold_last_warp(volatile T *cell, int t) {
#pragma unroll
  for (int gap = 32; gap > 0; gap /= 2) {
    cell[t] += cell[t + gap]; // expect: error smem-race "race on 'cell'"
  }
}

template <int Threads> __global__ void block_sums(const float *in, float *out, int n) {
  __shared__ float cell[Threads];
  const int t = threadIdx.x;
  float acc = 0.0f;
  for (int i = blockIdx.x * Threads + t; i < n; i += gridDim.x * Threads) acc += in[i];
  cell[t] = acc;
  __syncthreads();
  for (int gap = Threads / 2; gap > 32; gap /= 2) {
    if (t < gap) cell[t] += cell[t + gap];
    __syncthreads();
  }
  if (t < 32) fold_last_warp(cell, t);
  if (t == 0) out[blockIdx.x] = cell[0];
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
  float *in = device_array<float>(n), *out = device_array<float>(2);
  block_sums<kThreads><<<2, kThreads>>>(in, out, n);
  cudaDeviceSynchronize();
  return 0;
}
