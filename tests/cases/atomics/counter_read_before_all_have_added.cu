__global__ void reserve(const int* in, int* out) {
  __shared__ int count, base;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  const int mine = in[threadIdx.x] > 0 ? atomicAdd(&count, 1) : -1;
#ifdef MENDED
  __syncthreads();
#endif
  if (threadIdx.x == 0) base = atomicAdd(out, count); // expect: warning smem-missing-barrier "'count'"
  __syncthreads();
  if (mine >= 0) out[1 + base + mine] = in[threadIdx.x];
}

void launch(const int* in, int* out) { reserve<<<1, 64>>>(in, out); }
