// One barrier for each tile is enough with two buffers. With one, the next tile overwrites what is still being read.
#include "sample.cuh"

#ifdef MENDED
constexpr int kBuffers = 2;
#else
constexpr int kBuffers = 1;
#endif
constexpr int kThreads = 128;
constexpr int kTiles = 6;

__global__ void sum_tiles(const int* in, int* out, int tiles) {
  __shared__ int buffers[kBuffers][kThreads];
  const int t = threadIdx.x;
  int sum = 0;
  for (int tile = 0; tile < tiles; ++tile) {
    buffers[tile % kBuffers][t] = in[tile * kThreads + t]; // expect: smem-missing-barrier
    __syncthreads();
    sum += buffers[tile % kBuffers][kThreads - 1 - t]; // expect: smem-missing-barrier
  }
  out[t] = sum;
}

int main() {
  sample::Input<int> in(kTiles * kThreads);
  sample::Output<int> out(kThreads);
  sum_tiles<<<1, kThreads>>>(in.device, out.device, kTiles);
  return out.verify([&](int t) { return in.sum(kThreads - 1 - t, kTiles, kThreads); });
}
