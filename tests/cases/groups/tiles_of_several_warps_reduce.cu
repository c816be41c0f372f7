// needs: toolkit
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

__global__ void sum(const float* in, float* out) {
  __shared__ float partial[2];
  const auto block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<512>(block);
  const float total = cg::reduce(tile, in[threadIdx.x], cg::plus<float>());
  if (tile.thread_rank() == 0) partial[tile.meta_group_rank()] = total;
#ifdef MENDED
  block.sync();
#else
  tile.sync();
#endif
  out[threadIdx.x] = partial[0] + partial[1]; // expect: error|warning smem-missing-barrier
}

void launch(const float* in, float* out) { sum<<<1, 1024>>>(in, out); }
