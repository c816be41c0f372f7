#include <ptx.cuh>
__global__ void drain(int* out) {
  __shared__ __align__(128) int s[64];
#ifdef MENDED
  s[threadIdx.x] = 1;
#else
  if (threadIdx.x < 60) s[threadIdx.x] = 1;
#endif
  fence_proxy();
  __syncthreads();
  if (threadIdx.x == 0) bulk_store(out, s, sizeof s); // expect: error smem-uninitialized-read
  bulk_commit();
  bulk_wait_read<0>();
}

void launch(int* out) { drain<<<1, 64>>>(out); }
