template <unsigned Threads> __global__ void sum(const float* in, float* out) {
  __shared__ float s[Threads];
  const unsigned t = threadIdx.x;
  float v = s[t] = in[t];
  __syncthreads();
  if (Threads >= 128 && t < 64) s[t] = v += s[t + 64];
  __syncthreads();
  if (t >= 32) return;
#ifdef MENDED
  if (Threads >= 64) v += s[t + 32];
#else
  v += s[t + 32]; // expect: error smem-out-of-bounds kernel=sum<32U> also_in=[]
#endif
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d);
  if (t == 0) *out = v;
}

void launch(const float* in, float* out) {
  sum<32><<<1, 32>>>(in, out);
  sum<128><<<1, 128>>>(in, out);
}
