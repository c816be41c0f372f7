// options: --checks=-smem-bank-conflict
#include <cooperative_groups.h>

__global__ void __cluster_dims__(4, 1, 1) count(const unsigned* in, unsigned* out) {
  __shared__ unsigned bins[32];
  const auto cluster = cooperative_groups::this_cluster();
  cluster.sync();
  bins[threadIdx.x] = 0;
#ifdef MENDED
  cluster.sync();
#else
  __syncthreads();
#endif
  const unsigned bin = in[blockIdx.x * 32 + threadIdx.x] % 128;
  atomicAdd(cluster.map_shared_rank(bins, bin / 32) + bin % 32, 1); // expect: warning smem-missing-barrier "cluster barrier"
  cluster.sync();
  out[blockIdx.x * 32 + threadIdx.x] = bins[threadIdx.x];
}

void launch(const unsigned* in, unsigned* out) { count<<<4, 32>>>(in, out); }
