// A five-point stencil keeps its 34x34 tile by columns, so a warp's row has a stride of 34 words.
#include "sample.cuh"

constexpr int kSize = sample::kSmall ? 64 : 4096;
constexpr int kPitch = kSize + 2;
constexpr int kTile = 32;
constexpr int kSpan = kTile + 2;
constexpr int kRows = 8;
#ifdef MENDED
constexpr int kRight = 1, kDown = kSpan;
#else
constexpr int kRight = kSpan, kDown = 1;
#endif

__global__ void laplacian(const float* in, float* out) {
  __shared__ float tile[kSpan * kSpan];
  const int left = blockIdx.x * kTile, top = blockIdx.y * kTile;
  for (int i = threadIdx.y * kTile + threadIdx.x; i < kSpan * kSpan; i += kTile * kRows) {
    const int x = i % kSpan, y = i / kSpan;
    tile[y * kDown + x * kRight] = in[(top + y) * kPitch + left + x]; // expect: smem-bank-conflict
  }
  __syncthreads();
  for (int r = 0; r < kTile; r += kRows) {
    const int x = threadIdx.x, y = threadIdx.y + r;
    const int centre = (y + 1) * kDown + (x + 1) * kRight;
    float sum = -4 * tile[centre];                        // expect: smem-bank-conflict
    sum += tile[centre - kRight] + tile[centre + kRight]; // expect: smem-bank-conflict
    sum += tile[centre - kDown] + tile[centre + kDown];   // expect: smem-bank-conflict
    out[(top + y) * kSize + left + x] = sum;
  }
}

int main() {
  sample::Input<float> in(kPitch * kPitch);
  sample::Output<float> out(kSize * kSize);
  const dim3 grid(kSize / kTile, kSize / kTile), block(kTile, kRows);
  for (sample::Timer timer; timer.again();) laplacian<<<grid, block>>>(in.device, out.device);
  return out.verify([&](int i) {
    const int centre = (i / kSize + 1) * kPitch + i % kSize + 1;
    return in[centre - 1] + in[centre + 1] + in[centre - kPitch] + in[centre + kPitch] - 4 * in[centre];
  });
}
