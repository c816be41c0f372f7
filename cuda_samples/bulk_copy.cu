// The arrival does not announce the copy's bytes, so the phase ends without waiting for them.
#include "ptx.cuh"
#include "sample.cuh"

constexpr int kThreads = 128;

__device__ void bulk_load(void* shared, const void* global, int bytes, ptx::Mbarrier* barrier) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
               :
               : "r"(ptx::address(shared)), "l"(global), "r"(bytes), "r"(ptx::address(barrier))
               : "memory");
}

__global__ void reverse(const int* in, int* out) {
  __shared__ __align__(16) int stage[kThreads];
  __shared__ ptx::Mbarrier loaded;
  const int t = threadIdx.x;
  if (t == 0) ptx::mbarrier_init(&loaded, 1);
  ptx::fence_proxy_async();
  __syncthreads();
  if (t == 0) {
#ifdef MENDED
    ptx::mbarrier_arrive_expect(&loaded, sizeof stage);
#else
    ptx::mbarrier_arrive(&loaded);
#endif
    bulk_load(stage, in, sizeof stage, &loaded); // expect: smem-missing-barrier
  }
  ptx::mbarrier_wait(&loaded, 0);
  out[t] = stage[kThreads - 1 - t]; // expect: smem-missing-barrier
  // Keeps the block alive until a copy that nothing waited for has landed.
  sample::lag();
}

int main() {
  sample::Input<int> in(kThreads);
  sample::Output<int> out(kThreads);
  reverse<<<1, kThreads>>>(in.device, out.device);
  return out.verify([&](int t) { return in[kThreads - 1 - t]; });
}
