// options: --checks=-smem-bank-conflict
__global__ void clear(const int* in, int* out) {
  __shared__ int s[64];
  if (threadIdx.x == 0) memcpy(s, in, 32 * sizeof(int));
#ifdef MENDED
  if (threadIdx.x == 1) memset(s + 32, 0, 32 * sizeof(int));
#else
  if (threadIdx.x == 1) memset(s + 32, 0, 32);
#endif
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x]; // expect: error smem-uninitialized-read
}

void launch(const int* in, int* out) { clear<<<1, 64>>>(in, out); }
