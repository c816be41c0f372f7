// A predicated asynchronous copy skips the tail of a tile, and the tail is then read and multiplied by a zero mask.
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int kTile = 64;

__device__ __forceinline__ void fetch(float *dst, const float *src, bool present) {
  const unsigned to = static_cast<unsigned>(__cvta_generic_to_shared(dst));
  if (present) asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"(src) : "memory");
}

__global__ void masked_mix(const float *values, const float *mix, float *out, int length) {
  __shared__ float tile[kTile];
  const int t = threadIdx.x;
  fetch(&tile[t], values + min(t, length - 1), t < length);
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  float acc = 0.0f;
  for (int j = 0; j < kTile; ++j) {
    const float factor = j < length ? mix[j * kTile + t] : 0.0f;
    acc += factor * tile[j]; // expect: error smem-uninitialized-read "'tile"
  }
  out[t] = acc;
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
  const int length = 41;
  float *values = device_array<float>(length), *mix = device_array<float>(length * kTile);
  float *out = device_array<float>(kTile);
  masked_mix<<<1, kTile>>>(values, mix, out, length);
  cudaDeviceSynchronize();
  return 0;
}
