__global__ void tiles(const int* in, const int* skip, int* out) {
  __shared__ int s[64];
  const int t = threadIdx.x;
  for (int tile = 0; tile < 8; ++tile) {
    s[t] = in[tile * 64 + t]; // expect: warning smem-missing-barrier
    __syncthreads();
    const int v = s[63 - t];
#ifdef MENDED
    __syncthreads();
#endif
    if (skip[tile] == 0) continue;
    out[t] += v;
    __syncthreads();
  }
}

void launch(const int* in, const int* skip, int* out) { tiles<<<1, 64>>>(in, skip, out); }
