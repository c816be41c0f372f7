// A producer warp and a consumer warp take turns on two named barriers. The consumer frees the buffer too early.
#include "ptx.cuh"
#include "sample.cuh"

constexpr int kThreads = 64;
constexpr int kRounds = 4;
constexpr int kFull = 1, kEmpty = 2;

__global__ void relay(const int* in, int* out) {
  __shared__ int stage[32];
  const int lane = threadIdx.x % 32;
  if (threadIdx.x < 32) {
    for (int round = 0; round < kRounds; ++round) {
      stage[lane] = in[round * 32 + lane]; // expect: smem-missing-barrier
      ptx::bar_arrive<kFull, kThreads>();
      ptx::bar_sync<kEmpty, kThreads>(); // keep: the other warp could wait for ever
    }
  } else {
    for (int round = 0; round < kRounds; ++round) {
      ptx::bar_sync<kFull, kThreads>(); // keep: the other warp could wait for ever
#ifndef MENDED
      ptx::bar_arrive<kEmpty, kThreads>();
#endif
      sample::lag();
      out[round * 32 + lane] = stage[31 - lane]; // expect: smem-missing-barrier
#ifdef MENDED
      ptx::bar_arrive<kEmpty, kThreads>();
#endif
    }
  }
}

int main() {
  sample::Input<int> in(kRounds * 32);
  sample::Output<int> out(kRounds * 32);
  relay<<<1, kThreads>>>(in.device, out.device);
  return out.verify([&](int i) { return in[i ^ 31]; });
}
