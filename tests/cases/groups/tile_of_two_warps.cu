// needs: toolkit
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void tiles(int* data) {
  __shared__ int s[128];
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  s[threadIdx.x] = data[threadIdx.x];
  tile.sync();
#ifdef MENDED
  data[threadIdx.x] = s[threadIdx.x ^ 32];
#else
  data[threadIdx.x] = s[threadIdx.x ^ 64]; // expect: error|warning smem-missing-barrier
#endif
}

void launch(int* data) { tiles<<<1, 128>>>(data); }
