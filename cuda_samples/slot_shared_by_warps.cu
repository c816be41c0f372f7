// There is one slot for each lane, so the kernel is right for one warp and races with more.
#include "sample.cuh"

#ifdef MENDED
constexpr int kThreads = 32;
#else
constexpr int kThreads = 256;
#endif

__global__ void record_warp(int* out) {
  __shared__ int s[32];
  s[threadIdx.x % 32] = threadIdx.x / 32; // expect: smem-race
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x % 32];
}

int main() {
  sample::Output<int> out(kThreads);
  record_warp<<<1, kThreads>>>(out.device);
  return out.verify([](int t) { return t / 32; });
}
