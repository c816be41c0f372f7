__global__ void discard(const float* in, float* out) {
  __shared__ float s[64];
  const int t = threadIdx.x;
  if (t < 40) s[t] = in[t];
  __syncthreads();
  const float v = s[t], doubled = 2 * v;
  out[t] = t < 40 ? doubled : 0;
  if (t < 40) out[64 + t] = v;
}

void launch(const float* in, float* out) { discard<<<1, 64>>>(in, out); }
