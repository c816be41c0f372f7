// options: --checks=-smem-bank-conflict
__global__ void count(const int* in, int* out) {
  __shared__ int bins[32];
  const int lane = threadIdx.x;
  bins[lane] = 0;
  __syncwarp();
  for (int round = 0; round < 4; ++round) {
    const int key = in[round * 32 + lane] & 31;
    const unsigned peers = __match_any_sync(~0u, key);
    if (lane == __ffs(peers) - 1) bins[key] += __popc(peers); // expect: warning smem-missing-barrier
#ifdef MENDED
    __syncwarp();
#endif
  }
  __syncwarp();
  out[lane] = bins[lane];
}

void launch(const int* in, int* out) { count<<<1, 32>>>(in, out); }
