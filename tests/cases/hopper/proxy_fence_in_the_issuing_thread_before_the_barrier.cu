#include <ptx.cuh>
__global__ void drain(int* out) {
  __shared__ __align__(128) int s[64];
  s[threadIdx.x] = 1;
#ifdef MENDED
  fence_proxy();
#else
  if (threadIdx.x == 0) fence_proxy();
#endif
  __syncthreads();
  if (threadIdx.x == 0) bulk_store(out, s, sizeof s); // expect: error smem-missing-barrier "proxy fence"
  bulk_commit();
  bulk_wait_read<0>();
}

void launch(int* out) { drain<<<1, 64>>>(out); }
