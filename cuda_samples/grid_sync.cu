// A grid sync is also a block barrier, but only for what comes before it.
#include "sample.cuh"
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

constexpr int kThreads = 128;
constexpr int kBlocks = 2;

__global__ void __launch_bounds__(kThreads) reverse_blocks(const int* in, int* out) {
  __shared__ int stage[kThreads];
  const cg::grid_group grid = cg::this_grid();
  const int index = blockIdx.x * kThreads + threadIdx.x;
#ifndef MENDED
  grid.sync();
#endif
  stage[threadIdx.x] = in[index]; // expect: smem-missing-barrier
#ifdef MENDED
  grid.sync();
#endif
  out[index] = stage[kThreads - 1 - threadIdx.x]; // expect: smem-missing-barrier
}

int main() {
  sample::Input<int> in(kBlocks * kThreads);
  sample::Output<int> out(kBlocks * kThreads);
  // A grid sync needs a cooperative launch, which <<<>>> cannot ask for.
  void* arguments[] = {&in.device, &out.device};
  sample::check(cudaLaunchCooperativeKernel(reverse_blocks, kBlocks, kThreads, arguments));
  return out.verify([&](int i) { return in[i ^ (kThreads - 1)]; });
}
