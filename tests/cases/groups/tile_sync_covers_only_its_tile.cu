#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__device__ int mirror(cg::thread_group group, int* s, int v) {
  s[threadIdx.x] = v;
  group.sync();
  return s[threadIdx.x ^ 15]; // expect: error smem-missing-barrier "warp barrier"
}

__global__ void tiles(int* data) {
  __shared__ int s[64];
#ifdef MENDED
  data[threadIdx.x] = mirror(cg::tiled_partition(cg::this_thread_block(), 16), s, data[threadIdx.x]);
#else
  data[threadIdx.x] = mirror(cg::tiled_partition(cg::this_thread_block(), 8), s, data[threadIdx.x]);
#endif
}

void launch(int* data) { tiles<<<1, 64>>>(data); }
