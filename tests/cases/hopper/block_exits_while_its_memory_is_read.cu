#include <cooperative_groups.h>

__global__ void __cluster_dims__(2, 1, 1) gather(int* data) {
  __shared__ int s[32];
  const auto cluster = cooperative_groups::this_cluster();
  s[threadIdx.x] = data[threadIdx.x];
  cluster.sync();
  if (cluster.block_rank() == 0) data[threadIdx.x] = cluster.map_shared_rank(s, 1)[threadIdx.x]; // expect: error smem-missing-barrier "exited"
#ifdef MENDED
  cluster.sync();
#endif
}

void launch(int* data) { gather<<<2, 32>>>(data); }
