// A tile's sync orders only its own threads: tiles of 8 are too small for an exchange among 16.
#include "sample.cuh"
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

#ifdef MENDED
constexpr int kTile = 16;
#else
constexpr int kTile = 8;
#endif
constexpr int kThreads = 64;

__global__ void reverse_sixteens(const int* in, int* out) {
  __shared__ int stage[kThreads];
  const auto tile = cg::tiled_partition<kTile>(cg::this_thread_block());
  const int t = threadIdx.x;
  if (t % 16 >= 8) sample::lag();
  stage[t] = in[t]; // expect: smem-missing-barrier
  tile.sync();
  out[t] = stage[t ^ 15]; // expect: smem-missing-barrier
}

int main() {
  sample::Input<int> in(kThreads);
  sample::Output<int> out(kThreads);
  reverse_sixteens<<<1, kThreads>>>(in.device, out.device);
  return out.verify([&](int t) { return in[t ^ 15]; });
}
