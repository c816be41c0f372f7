// bar.arrive publishes only what the producer wrote before it.
#include "ptx.cuh"
#include "sample.cuh"

constexpr int kThreads = 64;
constexpr int kReady = 1;

__global__ void hand_over(const int* in, int* out) {
  __shared__ int stage[32];
  const int lane = threadIdx.x % 32;
  if (threadIdx.x < 32) {
#ifndef MENDED
    ptx::bar_arrive<kReady, kThreads>();
#endif
    stage[lane] = in[lane]; // expect: smem-missing-barrier
#ifdef MENDED
    ptx::bar_arrive<kReady, kThreads>();
#endif
  } else {
    ptx::bar_sync<kReady, kThreads>();
    out[lane] = stage[31 - lane]; // expect: smem-missing-barrier
  }
}

int main() {
  sample::Input<int> in(32);
  sample::Output<int> out(32);
  hand_over<<<1, kThreads>>>(in.device, out.device);
  return out.verify([&](int lane) { return in[31 - lane]; });
}
