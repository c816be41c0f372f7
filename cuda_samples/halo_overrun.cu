// Two arrays have no room for their halo, so one spills into the other.
#include "sample.cuh"

constexpr int kThreads = 64;
constexpr int kHalo = 4;
#ifdef MENDED
constexpr int kCapacity = kThreads + kHalo;
#else
constexpr int kCapacity = kThreads;
#endif

__global__ void shifted_products(const int* in, int* out) {
  __shared__ int values[kCapacity];
  __shared__ int weights[kCapacity];
  const int t = threadIdx.x;
  for (int i = t; i < kThreads + kHalo; i += kThreads) {
    values[i] = in[i];        // expect: smem-out-of-bounds
    weights[i] = in[i] + 100; // expect: smem-out-of-bounds
  }
  __syncthreads();
  out[t] = values[t] * weights[t + kHalo] + 2 * weights[t] * values[t + kHalo]; // expect: smem-out-of-bounds
}

int main() {
  sample::Input<int> in(kThreads + kHalo);
  sample::Output<int> out(kThreads);
  shifted_products<<<1, kThreads>>>(in.device, out.device);
  return out.verify([&](int t) { return in[t] * (in[t + kHalo] + 100) + 2 * (in[t] + 100) * in[t + kHalo]; });
}
