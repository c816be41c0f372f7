// options: --checks=-smem-bank-conflict
__global__ void scan(int* data, int* total) {
  extern __shared__ int s[];
  const int t = threadIdx.x, n = 2 * blockDim.x;
  s[2 * t] = data[2 * t], s[2 * t + 1] = data[2 * t + 1];
  for (int d = n / 2, offset = 1; d > 0; d /= 2, offset *= 2) {
    __syncthreads();
    if (t < d) s[offset * (2 * t + 2) - 1] += s[offset * (2 * t + 1) - 1];
  }
#ifdef MENDED
  if (t == 0) *total = s[n - 1], s[n - 1] = 0;
#else
  if (t == blockDim.x - 1) *total = s[n - 1], s[n - 1] = 0; // expect: error smem-missing-barrier
#endif
}

void launch(int* data) { scan<<<1, 64, 128 * sizeof(int)>>>(data, data); }
