// A proxy fence anywhere along the chain from the store to the copy will do.
#include <ptx.cuh>
__global__ void drain(int* out) {
  __shared__ __align__(128) int s[64];
  s[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x != 0) return;
  fence_proxy();
  bulk_store(out, s, sizeof s);
  bulk_commit();
  bulk_wait_read<0>();
}

void launch(int* out) { drain<<<1, 64>>>(out); }
