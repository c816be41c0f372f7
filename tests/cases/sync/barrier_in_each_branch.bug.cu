// Even and odd warps take different arms of a branch, and each arm has its own block barrier.
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int kWarps = 4;

template <int Span> __global__ void merge_warp_pairs(const float *in, float *out) {
  __shared__ float handed[kWarps][32];
  const int lane = threadIdx.x, warp = threadIdx.y;
  const float v = in[warp * 32 + lane];
  handed[warp][lane] = v;
  __syncthreads();
  if (warp % Span == 0) {
    float merged = 0.0f;
    for (int w = 0; w < Span; ++w) merged += handed[warp + w][lane];
    out[warp * 32 + lane] = merged;
    __syncthreads(); // expect: error smem-divergent-barrier "another __syncthreads"
  } else {
    out[warp * 32 + lane] = -v;
    __syncthreads(); // note: "waits here"
  }
  handed[warp][lane] = v * v;
  __syncthreads();
  out[(kWarps + warp) * 32 + lane] = handed[kWarps - 1 - warp][lane];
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
  float *in = device_array<float>(kWarps * 32), *out = device_array<float>(2 * kWarps * 32);
  merge_warp_pairs<2><<<1, dim3(32, kWarps)>>>(in, out);
  cudaDeviceSynchronize();
  return 0;
}
