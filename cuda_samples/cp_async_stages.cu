// A three-stage cp.async pipeline leaves one group too many in flight, the one that it is about to read.
#include "ptx.cuh"
#include "sample.cuh"

constexpr int kThreads = 64;
constexpr int kStages = 3;
constexpr int kTiles = 6;
#ifdef MENDED
constexpr int kPending = kStages - 2;
#else
constexpr int kPending = kStages - 1;
#endif

__global__ void sum_tiles(const int4* in, int* out) {
  __shared__ int4 stages[kStages][kThreads];
  const int t = threadIdx.x;
  for (int tile = 0; tile < kStages - 1; ++tile) {
    ptx::cp_async(&stages[tile][t], &in[tile * kThreads + t]); // expect: smem-missing-barrier
    ptx::cp_async_commit();
  }
  int sum = 0;
  for (int tile = 0; tile < kTiles; ++tile) {
    ptx::cp_async_wait<kPending>();
    __syncthreads();
    const int next = tile + kStages - 1;
    if (next < kTiles)
      ptx::cp_async(&stages[next % kStages][t], &in[next * kThreads + t]); // expect: smem-missing-barrier
    ptx::cp_async_commit();
    const int4 part = stages[tile % kStages][kThreads - 1 - t]; // expect: smem-missing-barrier
    sum += part.x + part.y + part.z + part.w;
  }
  out[t] = sum;
}

int main() {
  sample::Input<int> in(kTiles * kThreads * 4);
  sample::Output<int> out(kThreads);
  sum_tiles<<<1, kThreads>>>(reinterpret_cast<int4*>(in.device), out.device);
  return out.verify([&](int t) {
    int sum = 0;
    for (int tile = 0; tile < kTiles; ++tile) sum += in.sum((tile * kThreads + kThreads - 1 - t) * 4, 4);
    return sum;
  });
}
