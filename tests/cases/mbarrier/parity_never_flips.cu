#include <ptx.cuh>
__global__ void rounds(int* data) {
  __shared__ int s[2][64];
  __shared__ Mbarrier bar;
  const int t = threadIdx.x;
  if (t == 0) mbar_init(&bar, 64);
  __syncthreads();
  for (int r = 0; r < 2; ++r) {
    s[r][t] = data[t];
    mbar_arrive(&bar);
#ifdef MENDED
    mbar_wait(&bar, r & 1);
#else
    mbar_wait(&bar, 0); // expect: error smem-divergent-barrier "for ever"
#endif
    data[t] = s[r][63 - t]; // expect: error|warning smem-missing-barrier
  }
}

void launch(int* data) { rounds<<<1, 64>>>(data); }
