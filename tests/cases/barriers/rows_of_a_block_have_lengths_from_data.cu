__global__ void sparse_rows(const int* starts, const float* values, float* out) {
  __shared__ float s[4][32];
  const int row = blockIdx.x * 4 + threadIdx.y;
  float sum = 0;
  for (int at = starts[row]; at < starts[row + 1]; at += 32) {
    s[threadIdx.y][threadIdx.x] = values[at + threadIdx.x];
#ifdef MENDED
    __syncwarp();
#else
    __syncthreads(); // expect: warning smem-divergent-barrier
#endif
    sum += s[threadIdx.y][0];
    __syncwarp();
  }
  out[row] = sum;
}

void launch(const int* starts, float* data) { sparse_rows<<<8, dim3(32, 4)>>>(starts, data, data); }
