// needs: toolkit
#include <cuda/barrier>

__global__ void shrink(int* data) {
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  if (threadIdx.x == 0) init(&bar, blockDim.x);
  __syncthreads();
  if (threadIdx.x >= 32) {
#ifdef MENDED
    bar.arrive_and_drop();
#else
    (void)bar.arrive();
#endif
    return;
  }
  for (int r = 0; r < 3; ++r) bar.arrive_and_wait(); // expect: error|warning smem-divergent-barrier "for ever"
}

void launch(int* data) { shrink<<<1, 64>>>(data); }
