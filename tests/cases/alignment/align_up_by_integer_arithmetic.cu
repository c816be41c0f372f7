#include <cstdint>
__global__ void carve(const float4* in, float4* out) {
  extern __shared__ char pool[];
  char* after_flags = pool + 33;
  float4* stage = reinterpret_cast<float4*>((reinterpret_cast<uintptr_t>(after_flags) + 15) & ~uintptr_t{15});
  stage[threadIdx.x] = in[threadIdx.x];
#ifdef MENDED
  __syncthreads();
#endif
  out[threadIdx.x] = stage[63 - threadIdx.x]; // expect: error smem-missing-barrier
}

void launch(const float4* in, float4* out) { carve<<<1, 64, 48 + 64 * sizeof(float4)>>>(in, out); }
