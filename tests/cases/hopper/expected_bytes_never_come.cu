#include <ptx.cuh>
__global__ void load(const int* in, int* out) {
  __shared__ __align__(128) int s[64];
  __shared__ Mbarrier full;
  if (threadIdx.x == 0) mbar_init(&full, 1), fence_proxy();
  __syncthreads();
  if (threadIdx.x == 0) {
    mbar_arrive_expect(&full, sizeof s);
#ifdef MENDED
    bulk_load(s, in, sizeof s, &full);
#else
    bulk_load(s, in, 64, &full);
#endif
  }
  // expect: error smem-divergent-barrier "for ever"
  asm volatile("{ .reg .pred p; L: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra L; }" ::"r"(address(&full)));
  out[threadIdx.x] = s[threadIdx.x];
}

void launch(const int* in, int* out) { load<<<1, 64>>>(in, out); }
