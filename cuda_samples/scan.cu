// A work-efficient exclusive scan walks a tree at power-of-two strides. One spare word in 33 spreads them out.
#include "sample.cuh"

#ifdef MENDED
constexpr int kPad = 1;
#else
constexpr int kPad = 0;
#endif
constexpr int kThreads = 256;
constexpr int kItems = 2 * kThreads;
constexpr int kBlocks = sample::kSmall ? 2 : 16384;

__device__ int slot(int item) { return item + kPad * (item / 32); }

__global__ void scan_blocks(const int* in, int* out) {
  __shared__ int tree[kItems + kPad * kItems / 32];
  const int t = threadIdx.x;
  const int first = blockIdx.x * kItems;
  tree[slot(t)] = in[first + t];
  tree[slot(t + kThreads)] = in[first + t + kThreads];
  __syncthreads();
#pragma unroll 1
  for (int active = kThreads, stride = 1; active > 1; active /= 2, stride *= 2) {
    const int right = stride * (2 * t + 2) - 1;
    if (t < active) tree[slot(right)] += tree[slot(right - stride)]; // expect: smem-bank-conflict
    __syncthreads();
  }
  if (t == 0) tree[slot(kItems - 1)] = 0;
#pragma unroll 1
  for (int active = 1, stride = kThreads; stride > 0; active *= 2, stride /= 2) {
    const int right = stride * (2 * t + 2) - 1;
    if (t < active) {
      const int left_sum = tree[slot(right - stride)]; // expect: smem-bank-conflict
      const int before = tree[slot(right)];            // expect: smem-bank-conflict
      tree[slot(right - stride)] = before;             // expect: smem-bank-conflict
      tree[slot(right)] = before + left_sum;           // expect: smem-bank-conflict
    }
    __syncthreads();
  }
  out[first + t] = tree[slot(t)];
  out[first + t + kThreads] = tree[slot(t + kThreads)];
}

int main() {
  sample::Input<int> in(kBlocks * kItems);
  sample::Output<int> out(kBlocks * kItems);
  for (sample::Timer timer; timer.again();) scan_blocks<<<kBlocks, kThreads>>>(in.device, out.device);
  int running = 0;
  return out.verify([&](int i) { return running = i % kItems == 0 ? 0 : running + in[i - 1]; });
}
