// The lanes of a warp exchange values through shared memory as if they ran in lock step.
#include "sample.cuh"

constexpr int kThreads = 64;

__global__ void reverse_warps(const int* in, int* out) {
  __shared__ int stage[kThreads];
  const int t = threadIdx.x;
  stage[t] = in[t]; // expect: smem-missing-barrier
#ifdef MENDED
  __syncwarp();
#endif
  out[t] = stage[t ^ 31]; // expect: smem-missing-barrier
}

int main() {
  sample::Input<int> in(kThreads);
  sample::Output<int> out(kThreads);
  reverse_warps<<<1, kThreads>>>(in.device, out.device);
  return out.verify([&](int t) { return in[t ^ 31]; });
}
