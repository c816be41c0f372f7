// The old way to finish a reduction in one warp: volatile accesses and no barrier. It relies on lock step.
#include "sample.cuh"

__global__ void sum_warp(const int* in, int* out) {
  __shared__ volatile int partial[32];
  const int lane = threadIdx.x;
  partial[lane] = in[lane]; // expect: smem-missing-barrier
  for (int half = 16; half > 0; half /= 2) {
#ifdef MENDED
    __syncwarp();
#endif
    if (lane < half) partial[lane] = partial[lane] + partial[lane + half]; // expect: smem-missing-barrier
  }
  if (lane == 0) *out = partial[0];
}

int main() {
  sample::Input<int> in(32);
  sample::Output<int> out(1);
  sum_warp<<<1, 32>>>(in.device, out.device);
  return out.verify([&](int) { return in.sum(0, 32); });
}
