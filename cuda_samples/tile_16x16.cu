// A 16x16 tile indexed [x][y] puts a warp's 32 words in 4 banks.
#include "sample.cuh"

constexpr int kBlocks = sample::kSmall ? 2 : 16384;

__global__ void rotate_tiles(const int* in, int* out) {
  __shared__ int tile[16][16];
  const int x = threadIdx.x, y = threadIdx.y;
  const int index = blockIdx.x * 256 + y * 16 + x;
#ifdef MENDED
  const int row = y, column = x;
#else
  const int row = x, column = y;
#endif
  tile[row][column] = in[index]; // expect: smem-bank-conflict
  __syncthreads();
  out[index] = tile[15 - row][15 - column]; // expect: smem-bank-conflict
}

int main() {
  sample::Input<int> in(kBlocks * 256);
  sample::Output<int> out(kBlocks * 256);
  for (sample::Timer timer; timer.again();) rotate_tiles<<<kBlocks, dim3(16, 16)>>>(in.device, out.device);
  return out.verify([&](int i) { return in[i ^ 255]; });
}
