__global__ void total(const int* in, int* out) {
  __shared__ int sum;
  sum = 0; // expect: note smem-race
#ifdef MENDED
  __syncthreads();
#endif
  atomicAdd(&sum, in[threadIdx.x]); // expect: error smem-missing-barrier
  __syncthreads();
  *out = sum;
}

void launch(const int* in, int* out) { total<<<1, 64>>>(in, out); }
