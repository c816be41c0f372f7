__global__ void dot(const float* in, float* out) {
  __shared__ float a[32], b[32];
  const int t = threadIdx.x;
  a[t] = t < 20 ? in[t] : 0;
  if (t < 20) b[t] = in[32 + t];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 32; ++k) sum += a[k] * b[k]; // expect: error smem-uninitialized-read "'b["
  out[t] = sum;
}

void launch(const float* in, float* out) { dot<<<1, 32>>>(in, out); }
