// The two warps of a block wait at different __syncthreads() calls.
#include "sample.cuh"

__global__ void combine_warps(const int* in, int* out) {
  __shared__ int stage[2][32];
  const int lane = threadIdx.x, warp = threadIdx.y;
  const int value = in[warp * 32 + lane];
  if (warp == 0) {
    stage[0][lane] = value;
    for (int row = 2; row < 4; ++row) out[row * 32 + lane] = value;
#ifndef MENDED
    __syncthreads(); // expect: smem-divergent-barrier
    out[lane] = stage[1][lane];
#endif
  } else {
    stage[1][lane] = -value;
#ifndef MENDED
    __syncthreads(); // expect: smem-divergent-barrier
    out[32 + lane] = stage[0][lane];
#endif
  }
#ifdef MENDED
  __syncthreads();
  out[warp * 32 + lane] = stage[1 - warp][lane];
#endif
}

int main() {
  sample::Input<int> in(64);
  sample::Output<int> out(128);
  combine_warps<<<1, dim3(32, 2)>>>(in.device, out.device);
  return out.verify([&](int i) { return i < 32 ? -in[32 + i] : in[i % 32]; });
}
