__global__ void tiles(const float* in, float* out, int count) {
  __shared__ float s[2][64];
  const int t = threadIdx.x;
  float sum = 0;
  s[0][t] = in[t];
#ifdef MENDED
  __syncthreads();
#endif
  for (int k = 0; k < count; ++k) {
    if (k + 1 < count) s[~k & 1][t] = in[(k + 1) * 64 + t]; // expect: warning smem-missing-barrier
#ifndef MENDED
    __syncthreads();
#endif
    sum += s[k & 1][63 - t];
#ifdef MENDED
    __syncthreads();
#endif
  }
  out[t] = sum;
}

void launch(const float* in, float* out, int count) { tiles<<<1, 64>>>(in, out, count); }
