__global__ void finish(int* partial, unsigned* ticket) {
  __shared__ int s[64];
  __shared__ bool is_last;
  const int t = threadIdx.x;
  s[t] = partial[t];
  __syncthreads();
  if (t == 0) is_last = atomicInc(ticket, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (t == 0) partial[blockIdx.x] = s[0] + s[63];
#ifdef MENDED
  __syncthreads();
#endif
  if (is_last) s[t] = partial[64 + t]; // expect: warning smem-missing-barrier
}

void launch(int* partial, unsigned* ticket) { finish<<<64, 64>>>(partial, ticket); }
