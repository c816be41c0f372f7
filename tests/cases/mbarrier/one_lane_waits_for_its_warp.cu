#include <ptx.cuh>
__global__ void consume(int* data) {
  __shared__ int s[32];
  __shared__ Mbarrier full;
  const int t = threadIdx.x;
  if (t == 0) mbar_init(&full, 32);
  __syncthreads();
  if (t < 32) {
    s[t] = data[t];
    mbar_arrive(&full);
    return;
  }
  if (t == 32) mbar_wait(&full, 0);
#ifdef MENDED
  __syncwarp();
#endif
  data[t] = s[t - 32]; // expect: error smem-missing-barrier
}

void launch(int* data) { consume<<<1, 64>>>(data); }
