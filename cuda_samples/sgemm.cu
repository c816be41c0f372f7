// C = A * B^T in 64x64 tiles. Both operands are transposed on their way into shared memory, a column for each warp.
#include "sample.cuh"

#ifdef MENDED
constexpr int kPad = 1;
#else
constexpr int kPad = 0;
#endif
constexpr int kSize = sample::kSmall ? 64 : 2048;
constexpr int kDepth = 128;
constexpr int kTile = 64;
constexpr int kStep = 32;

__global__ void sgemm(const float* a, const float* b, float* c) {
  __shared__ float a_tile[kStep][kTile + kPad];
  __shared__ float b_tile[kStep][kTile + kPad];
  const int x = threadIdx.x, y = threadIdx.y;
  const int lane = (y * 16 + x) % 32, warp = y / 2;
  const int top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  float sums[4][4] = {};
  for (int step = 0; step < kDepth; step += kStep) {
    for (int r = 0; r < kTile; r += 8) {
      a_tile[lane][warp + r] = a[(top + warp + r) * kDepth + step + lane];  // expect: smem-bank-conflict
      b_tile[lane][warp + r] = b[(left + warp + r) * kDepth + step + lane]; // expect: smem-bank-conflict
    }
    __syncthreads();
    for (int k = 0; k < kStep; ++k) {
      float a_part[4], b_part[4];
      for (int i = 0; i < 4; ++i) {
        a_part[i] = a_tile[k][y + 16 * i];
        b_part[i] = b_tile[k][x + 16 * i];
      }
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j) sums[i][j] += a_part[i] * b_part[j];
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j) c[(top + y + 16 * i) * kSize + left + x + 16 * j] = sums[i][j];
}

int main() {
  sample::Input<float> a(kSize * kDepth);
  sample::Input<float> b(kSize * kDepth, [](int i) { return sample::small_number(kSize * kDepth + i); });
  sample::Output<float> c(kSize * kSize);
  const dim3 grid(kSize / kTile, kSize / kTile), block(16, 16);
  for (sample::Timer timer; timer.again();) sgemm<<<grid, block>>>(a.device, b.device, c.device);
  return c.verify([&](int i) {
    float sum = 0;
    for (int k = 0; k < kDepth; ++k) sum += a[i / kSize * kDepth + k] * b[i % kSize * kDepth + k];
    return sum;
  });
}
