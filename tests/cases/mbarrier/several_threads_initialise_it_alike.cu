// options: --notes
#include <ptx.cuh>
__global__ void meet() {
  __shared__ Mbarrier all;
  if (threadIdx.x == 0) mbar_init(&all, 64); // expect: note smem-race
  __syncthreads();
  mbar_arrive(&all);
  mbar_wait(&all, 0);
}

void launch() { meet<<<1, dim3(16, 4)>>>(); }
