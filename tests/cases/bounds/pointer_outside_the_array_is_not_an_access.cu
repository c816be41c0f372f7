__global__ void one_based(const int* in, int* out) {
  __shared__ int s[64];
  int* shifted = s - 1000;
  shifted[1000 + threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  int sum = 0;
  for (const int* p = s; p != s + 64; ++p) sum += *p;
  out[threadIdx.x] = sum + (threadIdx.x > 0 ? s[threadIdx.x - 1] : 0);
}

void launch(const int* in, int* out) { one_based<<<1, 64>>>(in, out); }
