#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;

__global__ void stages(const int* in, int* out) {
  __shared__ __align__(16) int s[2][64];
  auto block = cg::this_thread_block();
  cg::memcpy_async(block, s[0], in, sizeof s[0]);
  cg::memcpy_async(block, s[1], in + 64, sizeof s[1]);
  cg::wait_prior<1>(block);
  out[threadIdx.x] = s[0][63 - threadIdx.x];
#ifdef MENDED
  cg::wait(block);
#endif
  out[64 + threadIdx.x] = s[1][63 - threadIdx.x]; // expect: error|warning smem-missing-barrier "wait"
}

void launch(const int* in, int* out) { stages<<<1, 64>>>(in, out); }
