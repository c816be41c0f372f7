// options: --checks=-smem-bank-conflict
__global__ void blur(const float* in, float* out) {
  __shared__ float tile[10][10];
  const int x = threadIdx.x + 1, y = threadIdx.y + 1;
  tile[y][x] = in[y * 10 + x];
  if (x == 1) tile[y][0] = tile[y][9] = 0;
  if (y == 1) tile[0][x] = tile[9][x] = 0;
  __syncthreads();
  float sum = tile[y - 1][x] + tile[y + 1][x] + tile[y][x - 1] + tile[y][x + 1];
#ifndef MENDED
  sum += tile[y - 1][x - 1]; // expect: error smem-uninitialized-read "'tile[0][0]'"
#endif
  out[y * 10 + x] = sum;
}

void launch(const float* in, float* out) { blur<<<1, dim3(8, 8)>>>(in, out); }
