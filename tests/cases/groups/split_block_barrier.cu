// needs: toolkit
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void overlap(int* data) {
  __shared__ int s[64];
  auto block = cg::this_thread_block();
#ifdef MENDED
  s[threadIdx.x] = data[threadIdx.x];
#endif
  auto token = block.barrier_arrive();
  block.barrier_wait(static_cast<decltype(token)&&>(token));
  data[threadIdx.x] = s[63 - threadIdx.x]; // expect: error smem-uninitialized-read
}

void launch(int* data) { overlap<<<1, 64>>>(data); }
