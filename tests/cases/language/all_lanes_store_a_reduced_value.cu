__global__ void warp_sums(const float* in, float* out) {
  __shared__ float partial[2];
  float v = in[threadIdx.x];
#ifdef MENDED
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
#else
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d);
#endif
  partial[threadIdx.x / 32] = v; // expect: error|warning smem-race
  __syncthreads();
  *out = partial[0] + partial[1];
}

void launch(const float* in, float* out) { warp_sums<<<1, 64>>>(in, out); }
