// One thread updates the total with a plain addition while the others use atomics.
#include "sample.cuh"

constexpr int kThreads = 512;
constexpr int kRows = 32;

__global__ void weighted_sum(const int* in, int* out, int rows) {
  __shared__ int total;
  const int t = threadIdx.x;
  if (t == 0) total = 0;
  __syncthreads();
  for (int row = 0; row < rows; ++row) {
    const int value = in[row * kThreads + t];
    if (t != 0) {
      atomicAdd(&total, value); // expect: smem-race
    } else {
#ifdef MENDED
      atomicAdd(&total, 2 * value);
#else
      total += 2 * value; // expect: smem-race
#endif
    }
  }
  __syncthreads();
  out[t] = total;
}

int main() {
  sample::Input<int> in(kRows * kThreads);
  sample::Output<int> out(kThreads);
  weighted_sum<<<1, kThreads>>>(in.device, out.device, kRows);
  const int total = in.sum(0, kRows, kThreads) + in.sum(0, kRows * kThreads);
  return out.verify([&](int) { return total; });
}
