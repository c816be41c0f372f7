// At a stride of two words, lanes n and n + 16 meet in one bank. Bytes that share a word do not conflict.
#include "sample.cuh"

#ifdef MENDED
constexpr int kStride = 1;
#else
constexpr int kStride = 2;
#endif
constexpr int kBlocks = sample::kSmall ? 2 : 32768;

__global__ void swap_neighbours(const int* in, int* out) {
  __shared__ char a[10];
  __shared__ int b[64];
  const int lane = threadIdx.x;
  const int index = blockIdx.x * 32 + lane;
  if (lane < 10) a[lane] = lane;
  b[kStride * lane] = in[index]; // expect: smem-bank-conflict
  __syncthreads();
  out[index] = a[lane % 10] + b[kStride * (lane ^ 1)]; // expect: smem-bank-conflict
}

int main() {
  sample::Input<int> in(kBlocks * 32);
  sample::Output<int> out(kBlocks * 32);
  for (sample::Timer timer; timer.again();) swap_neighbours<<<kBlocks, 32>>>(in.device, out.device);
  return out.verify([&](int i) { return i % 32 % 10 + in[i ^ 1]; });
}
