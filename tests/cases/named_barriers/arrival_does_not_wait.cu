#include <ptx.cuh>
__global__ void swap_warps(int* data) {
  __shared__ int s[64];
  const int t = threadIdx.x;
  s[t] = data[t];
#ifdef MENDED
  bar_sync(1, 64);
#else
  t < 32 ? bar_arrive(1, 64) : bar_sync(1, 64);
#endif
  data[t] = s[t ^ 32]; // expect: error smem-missing-barrier
}

void launch(int* data) { swap_warps<<<1, 64>>>(data); }
