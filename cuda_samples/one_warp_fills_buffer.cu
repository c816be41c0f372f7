// One warp fills a buffer that all three warps read, with no barrier in between.
#include "sample.cuh"

constexpr int kThreads = 96;
constexpr int kWords = 1024;

__global__ void sum_windows(const float* in, float* out) {
  __shared__ float buffer[kWords];
  const int t = threadIdx.x;
  if (t < 32)
    for (int i = t; i < kWords; i += 32) buffer[i] = in[i]; // expect: smem-missing-barrier
#ifdef MENDED
  __syncthreads();
#endif
  float sum = 0;
  for (int i = 0; i < 10; ++i) sum += buffer[t + i * kThreads]; // expect: smem-missing-barrier
  out[t] = sum;
}

int main() {
  sample::Input<float> in(kWords);
  sample::Output<float> out(kThreads);
  sum_windows<<<1, kThreads>>>(in.device, out.device);
  return out.verify([&](int t) { return in.sum(t, 10, kThreads); });
}
