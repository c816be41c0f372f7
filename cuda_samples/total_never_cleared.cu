// The threads add to a total that nothing has set to zero.
#include "poison.cuh"
#include "sample.cuh"

constexpr int kThreads = 128;
constexpr int kBlocks = 8;

__global__ void sum_blocks(const int* in, int* out) {
  __shared__ int total;
#ifdef MENDED
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
#endif
  atomicAdd(&total, in[blockIdx.x * kThreads + threadIdx.x]); // expect: smem-uninitialized-read
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = total; // expect: smem-uninitialized-read
}

int main() {
  sample::Input<int> in(kBlocks * kThreads);
  sample::Output<int> out(kBlocks);
  sample::poison();
  sum_blocks<<<kBlocks, kThreads>>>(in.device, out.device);
  return out.verify([&](int block) { return in.sum(block * kThreads, kThreads); });
}
