// A tree reduction that pairs neighbours doubles its stride, and its conflicts, at each level. Pairing halves has none.
#include "sample.cuh"

constexpr int kThreads = 256;
constexpr int kBlocks = sample::kSmall ? 2 : 32768;

__global__ void sum_blocks(const int* in, int* out) {
  __shared__ int partial[kThreads];
  const int t = threadIdx.x;
  partial[t] = in[blockIdx.x * kThreads + t];
  __syncthreads();
#pragma unroll 1
  for (int active = kThreads / 2, stride = 1; active > 0; active /= 2, stride *= 2) {
#ifdef MENDED
    if (t < active) partial[t] += partial[t + active];
#else
    if (t < active) partial[2 * stride * t] += partial[2 * stride * t + stride]; // expect: smem-bank-conflict
#endif
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = partial[0];
}

int main() {
  sample::Input<int> in(kBlocks * kThreads);
  sample::Output<int> out(kBlocks);
  for (sample::Timer timer; timer.again();) sum_blocks<<<kBlocks, kThreads>>>(in.device, out.device);
  return out.verify([&](int block) { return in.sum(block * kThreads, kThreads); });
}
