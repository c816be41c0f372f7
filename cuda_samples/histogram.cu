// Threads whose values fall in one bin lose each other's plain increments.
#include "sample.cuh"

constexpr int kBins = 256;
constexpr int kThreads = kBins;
constexpr int kItems = 8 * kThreads;
constexpr int kBlocks = sample::kSmall ? 2 : 4096;

__global__ void count_bytes(const unsigned char* in, int* out) {
  __shared__ int bins[kBins];
  const int t = threadIdx.x;
  bins[t] = 0;
  __syncthreads();
  for (int i = 0; i < kItems; i += kThreads) {
    const int value = in[blockIdx.x * kItems + i + t];
#ifdef MENDED
    atomicAdd(&bins[value], 1);
#else
    bins[value]++; // expect: smem-race
#endif
  }
  __syncthreads();
  out[blockIdx.x * kBins + t] = bins[t];
}

// Every block sees the same bytes, and so does the same shared-memory work.
int byte_at(int i) { return sample::small_number(i % kItems) * 16 - sample::small_number(i % kItems + kItems); }

int main() {
  sample::Input<unsigned char> in(kBlocks * kItems, byte_at);
  sample::Output<int> out(kBlocks * kBins);
  for (sample::Timer timer; timer.again();) count_bytes<<<kBlocks, kThreads>>>(in.device, out.device);
  int counts[kBins] = {};
  for (int i = 0; i < kItems; ++i) ++counts[in[i]];
  return out.verify([&](int i) { return counts[i % kBins]; });
}
