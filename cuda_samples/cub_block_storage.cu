// Two block reductions share their temporary storage with no barrier in between.
#include "sample.cuh"
#include <cub/block/block_reduce.cuh>

constexpr int kThreads = 128;

__global__ void sum_two_rows(const int* in, int* out) {
  using Reduce = cub::BlockReduce<int, kThreads>;
  __shared__ Reduce::TempStorage storage;
  const int t = threadIdx.x;
  const int first = Reduce(storage).Sum(in[t]); // expect: smem-missing-barrier
#ifdef MENDED
  __syncthreads();
#endif
  const int second = Reduce(storage).Sum(in[kThreads + t]); // expect: smem-missing-barrier
  if (t == 0) {
    out[0] = first;
    out[1] = second;
  }
}

int main() {
  sample::Input<int> in(2 * kThreads);
  sample::Output<int> out(2);
  sum_two_rows<<<1, kThreads>>>(in.device, out.device);
  return out.verify([&](int row) { return in.sum(row * kThreads, kThreads); });
}
