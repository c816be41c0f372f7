// A bulk copy reads through the async proxy, which a barrier alone does not order after ordinary stores.
#include "ptx.cuh"
#include "sample.cuh"

constexpr int kThreads = 128;

__device__ void bulk_store(void* global, const void* shared, int bytes) {
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
               :
               : "l"(global), "r"(ptx::address(shared)), "r"(bytes)
               : "memory");
  asm volatile("cp.async.bulk.commit_group;" ::: "memory");
}

__device__ void bulk_wait() { asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory"); }

__global__ void reverse_rows(const int* in, int* out, int rows) {
  __shared__ __align__(16) int stage[kThreads];
  const int t = threadIdx.x;
  for (int row = 0; row < rows; ++row) {
    stage[kThreads - 1 - t] = in[row * kThreads + t]; // expect: smem-missing-barrier
#ifdef MENDED
    ptx::fence_proxy_async();
#endif
    __syncthreads();
    if (t == 0) {
      bulk_store(out + row * kThreads, stage, sizeof stage); // expect: smem-missing-barrier
      bulk_wait();
    }
    __syncthreads();
  }
}

int main() {
  constexpr int kRows = 4;
  sample::Input<int> in(kRows * kThreads);
  sample::Output<int> out(kRows * kThreads);
  reverse_rows<<<1, kThreads>>>(in.device, out.device, kRows);
  return out.verify([&](int i) { return in[i ^ (kThreads - 1)]; });
}
