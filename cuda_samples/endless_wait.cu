// The mbarrier counts the whole block, but only the producer warp arrives. The wait ends only by its time-out.
#include "ptx.cuh"
#include "sample.cuh"

constexpr int kThreads = 64;
#ifdef MENDED
constexpr int kArrivals = 32;
#else
constexpr int kArrivals = kThreads;
#endif

__global__ void hand_over(const int* in, int* out) {
  __shared__ int stage[32];
  __shared__ ptx::Mbarrier ready;
  const int lane = threadIdx.x % 32;
  if (threadIdx.x == 0) ptx::mbarrier_init(&ready, kArrivals);
  __syncthreads();
  if (threadIdx.x < 32) {
    stage[lane] = in[lane];
    ptx::mbarrier_arrive(&ready);
  } else {
    ptx::mbarrier_wait(&ready, 0); // expect: smem-divergent-barrier
    out[lane] = stage[31 - lane];
  }
}

int main() {
  sample::Input<int> in(32);
  sample::Output<int> out(32);
  hand_over<<<1, kThreads>>>(in.device, out.device);
  return out.verify([&](int lane) { return in[31 - lane]; });
}
