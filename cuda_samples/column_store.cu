// A transpose with no tile stores columns: each lane's word takes a sector of its own.
#include "sample.cuh"

constexpr int kSize = sample::kSmall ? 64 : 4096;
constexpr int kTile = 32;
constexpr int kRows = 8;

__global__ void transpose(const float* in, float* out, int size) {
  const int x = threadIdx.x, y = threadIdx.y;
  const int left = blockIdx.x * kTile, top = blockIdx.y * kTile;
#ifdef MENDED
  __shared__ float tile[kTile][kTile + 1];
  for (int r = y; r < kTile; r += kRows) tile[r][x] = in[(top + r) * size + left + x];
  __syncthreads();
  for (int r = y; r < kTile; r += kRows) out[(left + r) * size + top + x] = tile[x][r];
#else
  for (int r = y; r < kTile; r += kRows)
    out[(left + x) * size + top + r] = in[(top + r) * size + left + x]; // expect: gmem-uncoalesced
#endif
}

int main() {
  sample::Input<float> in(kSize * kSize);
  sample::Output<float> out(kSize * kSize);
  const dim3 grid(kSize / kTile, kSize / kTile), block(kTile, kRows);
  for (sample::Timer timer; timer.again();) transpose<<<grid, block>>>(in.device, out.device, kSize);
  return out.verify([&](int i) { return in[i % kSize * kSize + i / kSize]; });
}
