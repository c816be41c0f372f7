__global__ void registers(const float* in, float* out, int pick) {
  __shared__ float s[128];
  s[threadIdx.x] = s[32 + threadIdx.x] = s[64 + threadIdx.x] = in[threadIdx.x];
  float held[4];
  for (int i = 0; i < 4; ++i) held[i] = s[32 * i + threadIdx.x]; // expect: error|warning smem-uninitialized-read
#ifdef MENDED
  for (int i = 0; i < 3; ++i) out[32 * i + threadIdx.x] = held[i];
#else
  for (int i = 0; i < 4; ++i) out[32 * i + threadIdx.x] = fmaxf(held[i], 0);
#endif
}

void launch(const float* in, float* out) { registers<<<1, 32>>>(in, out, 0); }
