// A block-wide cuda::pipeline of two stages. The consumers release a stage before they have read it.
#include "sample.cuh"
#include <cooperative_groups.h>
#include <cuda/pipeline>

#pragma nv_diag_suppress static_var_with_dynamic_init

constexpr int kThreads = 64;
constexpr int kStages = 2;
constexpr int kTiles = 5;

__global__ void reverse_tiles(const int* in, int* out) {
  __shared__ int stages[kStages][kThreads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, kStages> state;
  auto pipeline = cuda::make_pipeline(cooperative_groups::this_thread_block(), &state);
  const int t = threadIdx.x;
  for (int tile = 0, next = 0; tile < kTiles; ++tile) {
    for (; next < kTiles && next < tile + kStages; ++next) {
      const int* source = &in[next * kThreads + t];
      pipeline.producer_acquire(); // keep: the library's waits have no time-out
      cuda::memcpy_async(&stages[next % kStages][t], source, sizeof(int), pipeline); // expect: smem-missing-barrier
      pipeline.producer_commit();
    }
    pipeline.consumer_wait(); // keep: the library's waits have no time-out
#ifndef MENDED
    pipeline.consumer_release();
#endif
    if (t >= 32) sample::lag();
    out[tile * kThreads + t] = stages[tile % kStages][kThreads - 1 - t]; // expect: smem-missing-barrier
#ifdef MENDED
    pipeline.consumer_release();
#endif
  }
}

int main() {
  sample::Input<int> in(kTiles * kThreads);
  sample::Output<int> out(kTiles * kThreads);
  reverse_tiles<<<1, kThreads>>>(in.device, out.device);
  return out.verify([&](int i) { return in[i ^ (kThreads - 1)]; });
}
