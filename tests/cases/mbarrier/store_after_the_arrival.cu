// needs: toolkit
#include <cuda/barrier>

__global__ void split(int* data) {
  __shared__ int s[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  if (threadIdx.x == 0) init(&bar, blockDim.x);
  __syncthreads();
#ifdef MENDED
  s[threadIdx.x] = data[threadIdx.x];
#endif
  auto token = bar.arrive();
#ifndef MENDED
  s[threadIdx.x] = data[threadIdx.x];
#endif
  bar.wait(std::move(token));
  data[threadIdx.x] = s[63 - threadIdx.x]; // expect: error smem-missing-barrier
}

void launch(int* data) { split<<<1, 64>>>(data); }
