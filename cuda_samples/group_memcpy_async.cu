// A block barrier does not wait for cg::memcpy_async; cg::wait does.
#include "sample.cuh"
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>

namespace cg = cooperative_groups;

constexpr int kThreads = 128;

__global__ void reverse(const int* in, int* out) {
  __shared__ __align__(16) int stage[kThreads];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, stage, in, sizeof stage); // expect: smem-missing-barrier
#ifdef MENDED
  cg::wait(block);
#else
  block.sync();
#endif
  out[threadIdx.x] = stage[kThreads - 1 - threadIdx.x]; // expect: smem-missing-barrier
}

int main() {
  sample::Input<int> in(kThreads);
  sample::Output<int> out(kThreads);
  reverse<<<1, kThreads>>>(in.device, out.device);
  return out.verify([&](int t) { return in[kThreads - 1 - t]; });
}
