// Both versions are correct, but recursion over shared memory cannot be analysed and a loop can.
#include "sample.cuh"

constexpr int kThreads = 32;

__device__ int sum(const int* values, int count) {
#ifdef MENDED
  int total = 0;
  for (int i = 0; i < count; ++i) total += values[i];
  return total;
#else
  if (count == 1) return values[0];
  return sum(values, count / 2) + sum(values + count / 2, count - count / 2); // expect: smem-incomplete
#endif
}

__global__ void prefix_sums(const int* in, int* out) { // expect: smem-incomplete
  __shared__ int values[kThreads];
  values[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = sum(values, threadIdx.x + 1); // expect: smem-incomplete
}

int main() {
  sample::Input<int> in(kThreads);
  sample::Output<int> out(kThreads);
  prefix_sums<<<1, kThreads>>>(in.device, out.device);
  return out.verify([&](int t) { return in.sum(0, t + 1); });
}
