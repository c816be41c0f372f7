// Both versions are correct. Each thread keeps its own column of sums, so the barrier in the loop orders nothing.
#include "sample.cuh"

constexpr int kThreads = 256;
constexpr int kRows = 4;
constexpr int kRounds = 64;

__global__ void column_sums(const int* in, int* out) {
  __shared__ int sums[kRows][kThreads];
  for (int row = 0; row < kRows; ++row) sums[row][threadIdx.x] = 0;
  for (int round = 0; round < kRounds; ++round) {
    sums[round % kRows][threadIdx.x] += in[round * kThreads + threadIdx.x];
#ifndef MENDED
    __syncthreads(); // expect: smem-redundant-barrier
#endif
  }
  out[threadIdx.x] = sums[0][threadIdx.x];
}

int main() {
  sample::Input<int> in(kRounds * kThreads);
  sample::Output<int> out(kThreads);
  column_sums<<<1, kThreads>>>(in.device, out.device);
  return out.verify([&](int t) {
    int sum = 0;
    for (int round = 0; round < kRounds; round += kRows) sum += in[round * kThreads + t];
    return sum;
  });
}
