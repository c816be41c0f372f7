// needs: toolkit
#include <cooperative_groups.h>

__global__ void gather(int* out, int slots) {
  extern __shared__ int s[];
  const auto cluster = cooperative_groups::this_cluster();
  cluster.sync();
  if (threadIdx.x == 0) cluster.map_shared_rank(s, 0)[cluster.block_rank()] = slots; // expect: error smem-out-of-bounds "'s[3]'"
  cluster.sync();
}

void launch(int* out) {
  cudaLaunchAttribute attributes[1];
  attributes[0].id = cudaLaunchAttributeClusterDimension;
  attributes[0].val.clusterDim.x = 4;
  attributes[0].val.clusterDim.y = 1;
  attributes[0].val.clusterDim.z = 1;
  cudaLaunchConfig_t config = {};
  config.gridDim = 4;
  config.blockDim = dim3(96);
#ifdef MENDED
  config.dynamicSmemBytes = 4 * sizeof(int);
#else
  config.dynamicSmemBytes = 3 * sizeof(int);
#endif
  config.attrs = attributes;
  config.numAttrs = 1;
  for (int round = 0; round < 100; ++round) cudaLaunchKernelEx(&config, gather, out, 4); // kernel: block=[96,1,1]
}
