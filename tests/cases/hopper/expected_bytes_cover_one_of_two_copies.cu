#include <ptx.cuh>
__global__ void load(const int* in, int* out) {
  __shared__ __align__(128) int a[64], b[64];
  __shared__ Mbarrier full;
  if (threadIdx.x == 0) mbar_init(&full, 1), fence_proxy();
  __syncthreads();
  if (threadIdx.x == 0) {
#ifdef MENDED
    mbar_arrive_expect(&full, sizeof a + sizeof b);
#else
    mbar_arrive_expect(&full, sizeof a);
#endif
    bulk_load(a, in, sizeof a, &full);
    bulk_load(b, in + 64, sizeof b, &full);
  }
  mbar_wait(&full, 0);
  out[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x]; // expect: error|warning smem-missing-barrier
}

void launch(const int* in, int* out) { load<<<1, 64>>>(in, out); }
