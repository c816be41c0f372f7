// A tiled transpose reads columns of its tile, and a column of a 32-word-wide tile lies in one bank.
#include "sample.cuh"

#ifdef MENDED
constexpr int kPad = 1;
#else
constexpr int kPad = 0;
#endif
constexpr int kSize = sample::kSmall ? 64 : 4096;
constexpr int kTile = 32;
constexpr int kRows = 8;

__global__ void transpose(const float* in, float* out, int size) {
  __shared__ float tile[kTile][kTile + kPad];
  const int x = threadIdx.x, y = threadIdx.y;
  const int left = blockIdx.x * kTile, top = blockIdx.y * kTile;
  for (int r = 0; r < kTile; r += kRows) tile[y + r][x] = in[(top + y + r) * size + left + x];
  __syncthreads();
  for (int r = 0; r < kTile; r += kRows)
    out[(left + y + r) * size + top + x] = tile[x][y + r]; // expect: smem-bank-conflict
}

int main() {
  sample::Input<float> in(kSize * kSize);
  sample::Output<float> out(kSize * kSize);
  const dim3 grid(kSize / kTile, kSize / kTile), block(kTile, kRows);
  for (sample::Timer timer; timer.again();) transpose<<<grid, block>>>(in.device, out.device, kSize);
  return out.verify([&](int i) { return in[i % kSize * kSize + i / kSize]; });
}
