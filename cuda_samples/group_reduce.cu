// cg::reduce involves one warp, so the warps' partial sums still need a block barrier.
#include "sample.cuh"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

constexpr int kWarps = 4;
constexpr int kThreads = 32 * kWarps;

__global__ void sum_block(const int* in, int* out) {
  __shared__ int partial[kWarps];
  const cg::thread_block block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(block);
  const int lane = warp.thread_rank();
  const int sum = cg::reduce(warp, in[block.thread_rank()], cg::plus<int>());
  if (lane == 0) partial[warp.meta_group_rank()] = sum; // expect: smem-missing-barrier
#ifdef MENDED
  block.sync();
#endif
  const int part = lane < kWarps ? partial[lane] : 0; // expect: smem-missing-barrier
  out[block.thread_rank()] = cg::reduce(warp, part, cg::plus<int>());
}

int main() {
  sample::Input<int> in(kThreads);
  sample::Output<int> out(kThreads);
  sum_block<<<1, kThreads>>>(in.device, out.device);
  return out.verify([&](int) { return in.sum(0, kThreads); });
}
