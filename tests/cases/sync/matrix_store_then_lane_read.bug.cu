// A warp stores a matrix fragment to shared memory and its lanes read each other's elements with no warp barrier.
// options: --checks=-smem-bank-conflict
#include <cstdlib>
#include <cuda_runtime.h>
#include <cuda_fp16.h>
#include <mma.h>
namespace wm = nvcuda::wmma;

constexpr int kWarps = 2;

__global__ void small_products(const __half *left, const __half *right, float *out, float scale) {
  __shared__ __align__(32) float landing[kWarps][256];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  wm::fragment<wm::matrix_a, 16, 16, 16, __half, wm::row_major> a;
  wm::fragment<wm::matrix_b, 16, 16, 16, __half, wm::col_major> b;
  wm::fragment<wm::accumulator, 16, 16, 16, float> c;
  wm::fill_fragment(c, 0.0f);
  wm::load_matrix_sync(a, left + warp * 256, 16);
  wm::load_matrix_sync(b, right, 16);
  wm::mma_sync(c, a, b, c);
  wm::store_matrix_sync(landing[warp], c, 16, wm::mem_row_major); // note: "writes 'landing"
  for (int e = lane; e < 256; e += 32) out[warp * 256 + e] = scale * landing[warp][e]; // expect: error smem-missing-barrier "missing warp barrier"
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
  __half *left = device_array<__half>(kWarps * 256), *right = device_array<__half>(256);
  float *out = device_array<float>(kWarps * 256);
  small_products<<<1, kWarps * 32>>>(left, right, out, 0.25f);
  cudaDeviceSynchronize();
  return 0;
}
