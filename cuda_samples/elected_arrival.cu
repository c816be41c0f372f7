// One lane may arrive on an mbarrier for its whole warp, but only after a warp barrier.
#include "ptx.cuh"
#include "sample.cuh"

__global__ void hand_over(const int* in, int* out) {
  __shared__ int stage[32];
  __shared__ ptx::Mbarrier ready;
  const int lane = threadIdx.x % 32;
  if (threadIdx.x == 0) ptx::mbarrier_init(&ready, 1);
  __syncthreads();
  if (threadIdx.x < 32) {
    stage[lane] = in[lane]; // expect: smem-missing-barrier
#ifdef MENDED
    __syncwarp();
#endif
    if (lane == 0) ptx::mbarrier_arrive(&ready);
  } else {
    ptx::mbarrier_wait(&ready, 0);
    out[lane] = stage[31 - lane]; // expect: smem-missing-barrier
  }
}

int main() {
  sample::Input<int> in(32);
  sample::Output<int> out(32);
  hand_over<<<1, 64>>>(in.device, out.device);
  return out.verify([&](int lane) { return in[31 - lane]; });
}
