__global__ void rescale(float* data, float limit) {
  __shared__ float s[64];
  const int t = threadIdx.x;
  s[t] = data[t];
  __syncthreads();
  const float first = s[0];
#ifdef MENDED
  __syncthreads();
#endif
  if (isinf(first) || fabsf(first) > 1e20f) s[t] = 0; // expect: warning smem-missing-barrier
  data[t] = s[t];
}

void launch(float* data) { rescale<<<1, 64>>>(data, 1); }
