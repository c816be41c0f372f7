__global__ void mask(const int* in, unsigned* out) {
  __shared__ unsigned words[2];
  const int t = threadIdx.x;
  if (t < 2) words[t] = 0;
  __syncthreads();
#ifdef MENDED
  if (in[t] < 0) atomicOr(&words[t / 32], 1u << t % 32);
#else
  if (in[t] < 0) words[t / 32] |= 1u << t % 32; // expect: warning smem-race
#endif
  __syncthreads();
  if (t < 2) out[t] = words[t];
}

void launch(const int* in, unsigned* out) { mask<<<1, 64>>>(in, out); }
