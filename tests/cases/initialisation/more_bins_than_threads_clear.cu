// options: --checks=-smem-bank-conflict
__global__ void count(const unsigned char* in, unsigned* out) {
  __shared__ unsigned bins[256];
#ifdef MENDED
  for (int i = threadIdx.x; i < 256; i += blockDim.x) bins[i] = 0;
#else
  bins[threadIdx.x] = 0;
#endif
  __syncthreads();
  atomicAdd(&bins[in[threadIdx.x]], 1); // expect: warning|note smem-uninitialized-read
  __syncthreads();
  for (int i = threadIdx.x; i < 256; i += blockDim.x) atomicAdd(&out[i], bins[i]); // expect: error|warning smem-uninitialized-read
}

void launch(const unsigned char* in, unsigned* out) { count<<<1, 128>>>(in, out); }
