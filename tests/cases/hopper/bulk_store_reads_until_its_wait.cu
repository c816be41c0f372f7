#include <ptx.cuh>
__global__ void drain(int* out) {
  __shared__ __align__(128) int s[64];
  for (int r = 0; r < 3; ++r) {
    s[threadIdx.x] = r; // expect: error smem-missing-barrier "bulk"
    fence_proxy();
    __syncthreads();
    if (threadIdx.x == 0) bulk_store(out + r * 64, s, sizeof s), bulk_commit(); // expect: error smem-missing-barrier "the block exits"
#ifdef MENDED
    if (threadIdx.x == 0) bulk_wait_read<0>();
#else
    if (threadIdx.x == 32) bulk_wait_read<0>();
#endif
    __syncthreads();
  }
}

void launch(int* out) { drain<<<1, 64>>>(out); }
