__global__ void indirect(const int* in, int* out) {
  __shared__ int s[64];
  __shared__ int* current;
  if (threadIdx.x == 0) current = s;
  __syncthreads();
  current[threadIdx.x] = in[threadIdx.x];
#ifdef MENDED
  __syncthreads();
#endif
  out[threadIdx.x] = s[63 - threadIdx.x]; // expect: error smem-missing-barrier
}

void launch(const int* in, int* out) { indirect<<<1, 64>>>(in, out); }
