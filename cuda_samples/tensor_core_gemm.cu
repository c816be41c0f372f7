// C = A * B^T on the tensor cores. With rows of 128 bytes, the 8 rows that ldmatrix gathers share the same 4 banks.
#include "bfloat16.cuh"
#include "ptx.cuh"
#include "sample.cuh"

#ifdef MENDED
constexpr int kPad = 1;
#else
constexpr int kPad = 0;
#endif
constexpr int kSize = sample::kSmall ? 64 : 2048;
constexpr int kDepth = 256;
constexpr int kTile = 64;
// A chunk is 16 bytes: 8 bfloat16 values.
constexpr int kRowChunks = kDepth / 8;
constexpr int kStepChunks = 8;

__device__ uint4 load_matrices(const uint4* row) {
  uint4 m;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(m.x), "=r"(m.y), "=r"(m.z), "=r"(m.w)
               : "r"(ptx::address(row))
               : "memory");
  return m;
}

__device__ void multiply(float (&sum)[4], uint4 a, unsigned b0, unsigned b1) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
      "{%0, %1, %2, %3};"
      : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b0), "r"(b1));
}

__global__ void gemm(const uint4* a, const uint4* b, float* c) {
  __shared__ uint4 a_tile[kTile][kStepChunks + kPad];
  __shared__ uint4 b_tile[kTile][kStepChunks + kPad];
  const int t = threadIdx.x, lane = t % 32, warp = t / 32;
  const int top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  float sums[8][4] = {};
  for (int step = 0; step < kRowChunks; step += kStepChunks) {
    for (int r = 0; r < kTile; r += 16) {
      const int row = r + t / 8, chunk = t % 8;
      a_tile[row][chunk] = a[(top + row) * kRowChunks + step + chunk];
      b_tile[row][chunk] = b[(left + row) * kRowChunks + step + chunk];
    }
    __syncthreads();
    for (int k = 0; k < kStepChunks; k += 2) {
      const uint4 a_part = load_matrices(&a_tile[16 * warp + lane % 16][k + lane / 16]); // expect: smem-bank-conflict
#pragma unroll
      for (int n = 0; n < 4; ++n) {
        const uint4 b_part = load_matrices(&b_tile[16 * n + lane % 16][k + lane / 16]); // expect: smem-bank-conflict
        multiply(sums[2 * n], a_part, b_part.x, b_part.z);
        multiply(sums[2 * n + 1], a_part, b_part.y, b_part.w);
      }
    }
    __syncthreads();
  }
  for (int n = 0; n < 8; ++n)
    for (int i = 0; i < 4; ++i)
      c[(top + 16 * warp + lane / 4 + i / 2 * 8) * kSize + left + 8 * n + lane % 4 * 2 + i % 2] = sums[n][i];
}

int main() {
  // A, then B.
  sample::Input<unsigned short> operands(2 * kSize * kDepth, sample::small_bfloat16);
  sample::Input<short> values(2 * kSize * kDepth);
  sample::Output<float> c(kSize * kSize);
  const uint4* a = reinterpret_cast<uint4*>(operands.device);
  const dim3 grid(kSize / kTile, kSize / kTile);
  for (sample::Timer timer; timer.again();) gemm<<<grid, 128>>>(a, a + kSize * kRowChunks, c.device);
  return c.verify([&](int i) {
    int sum = 0;
    for (int k = 0; k < kDepth; ++k) sum += values[i / kSize * kDepth + k] * values[(kSize + i % kSize) * kDepth + k];
    return sum;
  });
}
