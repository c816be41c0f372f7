// Skipping the copies past the input's end leaves the tile's tail unwritten. A source size of 0 fills it with zeros.
#include "poison.cuh"
#include "ptx.cuh"
#include "sample.cuh"

constexpr int kThreads = 64;
constexpr int kCount = 50;

__global__ void sum_vectors(const int4* in, int* out, int count) {
  __shared__ int4 tile[kThreads];
  const int t = threadIdx.x;
#ifdef MENDED
  ptx::cp_async(&tile[t], t < count ? &in[t] : in, t < count ? 16 : 0);
#else
  if (t < count) ptx::cp_async(&tile[t], &in[t]);
#endif
  ptx::cp_async_commit();
  ptx::cp_async_wait<0>();
  __syncthreads();
  const int4 part = tile[kThreads - 1 - t]; // expect: smem-uninitialized-read
  out[kThreads - 1 - t] = part.x + part.y + part.z + part.w;
}

int main() {
  sample::Input<int> in(kCount * 4);
  sample::Output<int> out(kThreads);
  sample::poison();
  sum_vectors<<<1, kThreads>>>(reinterpret_cast<int4*>(in.device), out.device, kCount);
  return out.verify([&](int i) { return i < kCount ? in.sum(i * 4, 4) : 0; });
}
