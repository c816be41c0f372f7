// needs: toolkit
#include <cooperative_groups.h>

__global__ void rotate(int* data) {
  __shared__ int s[32];
  const auto cluster = cooperative_groups::this_cluster();
  cluster.sync();
  s[threadIdx.x] = data[threadIdx.x];
#ifdef MENDED
  cluster.sync();
#endif
  // expect: error|warning smem-missing-barrier "cluster barrier"
  data[threadIdx.x] = cluster.map_shared_rank(s, (cluster.block_rank() + 1) % cluster.num_blocks())[threadIdx.x];
  cluster.sync();
}

void launch(int* data) {
  cudaLaunchAttribute attribute;
  attribute.id = cudaLaunchAttributeClusterDimension;
  attribute.val.clusterDim = {2, 1, 1};
  cudaLaunchConfig_t config = {};
  config.gridDim = 2;
  config.blockDim = 32;
  config.attrs = &attribute;
  config.numAttrs = 1;
  cudaLaunchKernelEx(&config, rotate, data);
}
