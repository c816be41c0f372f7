// The lanes that take a branch together each finish the next one's element, without a sync of their group.
#include "sample.cuh"
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

constexpr int kThreads = 64;

__global__ void double_thirds(const int* in, int* out) {
  __shared__ int stage[kThreads];
  const int t = threadIdx.x;
  if (t % 3 != 0) {
    out[t] = in[t];
    return;
  }
  const cg::coalesced_group group = cg::coalesced_threads();
  const int next = group.shfl(t, (group.thread_rank() + 1) % group.size());
  stage[t] = in[t]; // expect: smem-missing-barrier
#ifdef MENDED
  group.sync();
#endif
  out[next] = 2 * stage[next]; // expect: smem-missing-barrier
}

int main() {
  sample::Input<int> in(kThreads);
  sample::Output<int> out(kThreads);
  double_thirds<<<1, kThreads>>>(in.device, out.device);
  return out.verify([&](int t) { return t % 3 == 0 ? 2 * in[t] : in[t]; });
}
