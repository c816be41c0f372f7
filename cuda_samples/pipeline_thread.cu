// A thread's own cuda::pipeline waits only for that thread's copies, and the kernel reads another's.
#include "sample.cuh"
#include <cuda/pipeline>

constexpr int kThreads = 64;
constexpr int kTiles = 2;

__global__ void reverse_tiles(const int* in, int* out) {
  __shared__ int stages[kTiles][kThreads];
  const int t = threadIdx.x;
  auto pipeline = cuda::make_pipeline();
  for (int tile = 0; tile < kTiles; ++tile) {
    const int* source = &in[tile * kThreads + t];
    pipeline.producer_acquire();
    cuda::memcpy_async(&stages[tile][t], source, sizeof(int), pipeline); // expect: smem-missing-barrier
    pipeline.producer_commit();
  }
  for (int tile = 0; tile < kTiles; ++tile) {
    pipeline.consumer_wait();
#ifdef MENDED
    __syncthreads();
#endif
    out[tile * kThreads + t] = stages[tile][kThreads - 1 - t]; // expect: smem-missing-barrier
    pipeline.consumer_release();
  }
}

int main() {
  sample::Input<int> in(kTiles * kThreads);
  sample::Output<int> out(kTiles * kThreads);
  reverse_tiles<<<1, kThreads>>>(in.device, out.device);
  return out.verify([&](int i) { return in[i ^ (kThreads - 1)]; });
}
