// Two blocks read each other's shared memory after a barrier that covers only one block.
#include "sample.cuh"
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

constexpr int kThreads = 64;

__global__ void __cluster_dims__(2, 1, 1) swap_blocks(const int* in, int* out) {
  __shared__ int stage[kThreads];
  const cg::cluster_group cluster = cg::this_cluster();
  const int t = threadIdx.x, rank = cluster.block_rank();
  const int* other = cluster.map_shared_rank(stage, rank ^ 1);
  if (rank == 1) sample::lag();
  stage[t] = in[blockIdx.x * kThreads + t]; // expect: smem-missing-barrier
#ifdef MENDED
  cluster.sync();
#else
  __syncthreads();
#endif
  out[blockIdx.x * kThreads + t] = other[t]; // expect: smem-missing-barrier
  // A block must outlive the reads of its shared memory.
  cluster.sync();
}

int main() {
  sample::Input<int> in(2 * kThreads);
  sample::Output<int> out(2 * kThreads);
  swap_blocks<<<2, kThreads>>>(in.device, out.device);
  return out.verify([&](int i) { return in[i ^ kThreads]; });
}
