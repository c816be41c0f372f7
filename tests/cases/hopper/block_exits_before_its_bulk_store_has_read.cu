#include <ptx.cuh>
__global__ void drain(int* out) {
  __shared__ __align__(128) int s[64];
  s[threadIdx.x] = 1;
  fence_proxy();
  __syncthreads();
  if (threadIdx.x != 0) return;
  bulk_store(out, s, sizeof s); // expect: error|warning smem-missing-barrier
  bulk_commit();
#ifdef MENDED
  bulk_wait_read<0>();
#endif
}

void launch(int* out) { drain<<<1, 64>>>(out); }
