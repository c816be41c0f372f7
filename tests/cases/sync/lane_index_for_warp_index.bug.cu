// A block scan indexes its per-warp array with lane - 1 where the lane is always 0; warp - 1 was meant.
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int kThreads = 128;

template <typename T> __device__ T sum_before(T v, T *warp_ends) {
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  T upto = v;
  for (int d = 1; d < 32; d *= 2) {
    const T below = __shfl_up_sync(0xffffffffu, upto, d);
    if (lane >= d) upto += below;
  }
  if (lane == 31) warp_ends[warp] = upto;
  __syncthreads();
  if (threadIdx.x == 0)
    for (int w = 1; w < blockDim.x / 32; ++w) warp_ends[w] += warp_ends[w - 1];
  __syncthreads();
  T carry = 0;
  if (lane == 0 && warp > 0) carry = warp_ends[lane - 1]; // expect: error smem-out-of-bounds "before the start"
  return __shfl_sync(0xffffffffu, carry, 0) + upto - v;
}

__global__ void offsets_of(const int *sizes, int *offsets) {
  __shared__ int warp_ends[kThreads / 32];
  offsets[threadIdx.x] = sum_before(sizes[threadIdx.x], warp_ends);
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
  int *sizes = device_array<int>(kThreads), *offsets = device_array<int>(kThreads);
  offsets_of<<<1, kThreads>>>(sizes, offsets);
  cudaDeviceSynchronize();
  return 0;
}
