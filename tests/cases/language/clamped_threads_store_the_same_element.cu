__global__ void clamp_tail(const float* in, float* out) {
  __shared__ float s[50];
  const int i = min(threadIdx.x, 49);
  s[i] = in[i] * 2; // expect: note smem-race "'s[49]'"
  __syncthreads();
  out[threadIdx.x] = s[49 - i];
}

void launch(const float* in, float* out) { clamp_tail<<<1, 64>>>(in, out); }
