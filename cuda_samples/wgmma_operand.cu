// wgmma reads its shared operands until the wait, and the next A tile is stored before it.
#include "bfloat16.cuh"
#include "ptx.cuh"
#include "sample.cuh"

constexpr int kThreads = 128;
constexpr int kRounds = 4;
// Enough blocks to queue for the tensor cores, so that a wgmma is still pending when its operand changes.
constexpr int kBlocks = sample::kSmall ? 1 : 4096;
constexpr int kPanels = 8;
// In chunks of 8 bfloat16 values: an A tile is 64x16, and a panel of B is 8x16.
constexpr int kTileChunks = 128, kPanelChunks = 16;

// Operands are made of 8x8 core matrices, 128 bytes apart along K and 256 bytes apart along M or N.
int element(int row, int k) { return row / 8 * 128 + k / 8 * 64 + row % 8 * 8 + k % 8; }

__device__ unsigned long long describe(const uint4* operand) {
  return (ptx::address(operand) & 0x3ffff) >> 4 | (128ull >> 4) << 16 | (256ull >> 4) << 32;
}

__device__ void wgmma(float (&sum)[4], const uint4* a, const uint4* b) {
  asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.bf16.bf16 {%0, %1, %2, %3}, %4, %5, 1, 1, 1, 0, 0;"
               : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
               : "l"(describe(a)), "l"(describe(b))
               : "memory");
}

__device__ void wgmma_begin(float (&sum)[4]) {
  asm volatile("wgmma.fence.sync.aligned;" : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])::"memory");
}

__device__ void wgmma_commit() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

__device__ void wgmma_wait(float (&sum)[4]) {
  asm volatile("wgmma.wait_group.sync.aligned 0;" : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])::"memory");
}

// Sums the products of every A tile with every panel of B.
__global__ void multiply(const uint4* a, const uint4* b, float* c) {
  __shared__ __align__(128) uint4 a_tile[kTileChunks];
  __shared__ __align__(128) uint4 panels[kPanels * kPanelChunks];
  const int t = threadIdx.x;
  uint4 parts[kRounds];
  for (int round = 0; round < kRounds; ++round) parts[round] = a[round * kTileChunks + t];
  panels[t] = b[t];
  float sum[4] = {};
#pragma unroll
  for (int round = 0; round < kRounds; ++round) {
    a_tile[t] = parts[round]; // expect: smem-missing-barrier
    ptx::fence_proxy_async();
    __syncthreads();
    wgmma_begin(sum);
#pragma unroll
    for (int p = 0; p < kPanels; ++p) wgmma(sum, a_tile, &panels[p * kPanelChunks]); // expect: smem-missing-barrier
    wgmma_commit();
#ifdef MENDED
    wgmma_wait(sum);
#endif
    __syncthreads();
  }
  wgmma_wait(sum);
  c += blockIdx.x * 64 * 8;
  for (int i = 0; i < 4; ++i) c[(t / 32 * 16 + t % 32 / 4 + i / 2 * 8) * 8 + t % 4 * 2 + i % 2] = sum[i];
}

int main() {
  // The A tiles, then the panels of B.
  constexpr int kFirstPanel = kRounds * kTileChunks;
  sample::Input<unsigned short> operands(8 * (kFirstPanel + kPanels * kPanelChunks), sample::small_bfloat16);
  sample::Output<float> c(kBlocks * 64 * 8);
  const uint4* a = reinterpret_cast<uint4*>(operands.device);
  multiply<<<kBlocks, kThreads>>>(a, a + kFirstPanel, c.device);
  int product[64 * 8] = {};
  for (int i = 0; i < 64 * 8; ++i)
    for (int round = 0; round < kRounds; ++round)
      for (int p = 0; p < kPanels; ++p)
        for (int k = 0; k < 16; ++k)
          product[i] += sample::small_number(8 * round * kTileChunks + element(i / 8, k)) *
                        sample::small_number(8 * (kFirstPanel + p * kPanelChunks) + element(i % 8, k));
  return c.verify([&](int i) { return product[i % (64 * 8)]; });
}
