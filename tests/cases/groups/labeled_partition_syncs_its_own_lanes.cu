// needs: toolkit
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void parts(int* data) {
  __shared__ int s[32];
  const auto part = cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), threadIdx.x % 2);
  s[threadIdx.x] = data[threadIdx.x];
  part.sync();
#ifdef MENDED
  data[threadIdx.x] = s[threadIdx.x ^ 2];
#else
  data[threadIdx.x] = s[threadIdx.x ^ 1]; // expect: error|warning smem-missing-barrier
#endif
}

void launch(int* data) { parts<<<1, 32>>>(data); }
