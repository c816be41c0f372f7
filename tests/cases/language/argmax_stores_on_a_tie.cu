__global__ void argmax(const int* in, int* out) {
  __shared__ int best, where;
  if (threadIdx.x == 0) best = 0, where = 64;
  __syncthreads();
  const int v = in[threadIdx.x] & 7;
  atomicMax(&best, v);
  __syncthreads();
#ifdef MENDED
  if (v == best) atomicMin(&where, threadIdx.x);
#else
  if (v == best) where = threadIdx.x; // expect: warning smem-race
#endif
  __syncthreads();
  *out = where;
}

void launch(const int* in, int* out) { argmax<<<1, 64>>>(in, out); }
