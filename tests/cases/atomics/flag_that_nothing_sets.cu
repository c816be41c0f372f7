__global__ void stuck(int* out) {
  __shared__ int flag;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
#ifdef MENDED
  if (threadIdx.x == 32) atomicExch(&flag, 1);
#endif
  if (threadIdx.x == 0)
    while (atomicAdd(&flag, 0) == 0) {} // expect: error|warning smem-divergent-barrier "for ever"
  __syncthreads();
}

void launch(int* out) { stuck<<<1, 64>>>(out); }
