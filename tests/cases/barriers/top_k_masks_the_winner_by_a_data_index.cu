// options: --checks=-smem-bank-conflict
__global__ void top_k(const float* in, int* out, int k) {
  __shared__ float score[64];
  const int t = threadIdx.x;
  score[t] = in[t];
  for (int round = 0; round < k; ++round) {
    __syncthreads();
    int best = 0;
    for (int i = 1; i < 64; ++i)
      if (score[i] > score[best]) best = i;
#ifdef MENDED
    __syncthreads();
#endif
    if (t == 0) out[round] = best, score[best] = -1e30f; // expect: warning smem-missing-barrier
  }
}

void launch(const float* in, int* out) { top_k<<<1, 64>>>(in, out, 4); }
