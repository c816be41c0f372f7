// options: --checks=-smem-bank-conflict
__global__ void rows(int* data) {
  __shared__ int s[128];
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  s[t] = data[t];
  __syncwarp();
  data[t] = s[threadIdx.y * blockDim.x + blockDim.x - 1 - threadIdx.x]; // expect: error smem-missing-barrier "block barrier"
}

void launch(int* data) {
#ifdef MENDED
  rows<<<1, dim3(16, 8)>>>(data);
#else
  rows<<<1, dim3(24, 4)>>>(data);
#endif
}
