__global__ void reverse(double* data) {
  extern __shared__ double s[];
  s[threadIdx.x] = data[threadIdx.x]; // expect: warning smem-out-of-bounds
}

void launch(double* data, int threads) {
#ifdef MENDED
  reverse<<<1, threads, threads * sizeof(double)>>>(data);
#else
  reverse<<<1, threads, threads * sizeof(float)>>>(data);
#endif
}
