__global__ void add_bias(float* data, const float* bias, const float* gamma) {
  __shared__ float s[64];
  const int t = threadIdx.x;
  s[t] = data[t];
  if (bias != nullptr) {
    s[t] += bias[t];
    __syncthreads();
  }
#ifdef MENDED
  __syncthreads();
#endif
  data[t] = s[63 - t]; // expect: warning smem-missing-barrier
}

void launch(float* data, const float* bias) { add_bias<<<1, 64>>>(data, bias, nullptr); }
