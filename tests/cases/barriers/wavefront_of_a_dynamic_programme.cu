// options: --checks=-smem-bank-conflict
__global__ void align(const int* cost, int* out) {
  __shared__ int s[17][17];
  const int t = threadIdx.x;
  s[0][t + 1] = s[t + 1][0] = t;
  if (t == 0) s[0][0] = 0;
  __syncthreads();
  for (int m = 0; m < 31; ++m) {
    const int x = t + 1, y = m - t + 1;
    if (y >= 1 && y <= 16) s[y][x] = max(s[y - 1][x - 1] + cost[y * 17 + x], max(s[y][x - 1], s[y - 1][x])); // expect: error smem-missing-barrier
#ifdef MENDED
    __syncthreads();
#endif
  }
  __syncthreads();
  out[t] = s[16][t + 1];
}

void launch(const int* cost, int* out) { align<<<1, 16>>>(cost, out); }
