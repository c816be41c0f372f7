__global__ void halves(int* data) {
  __shared__ int s[32];
  const int t = threadIdx.x;
  if (t < 16) {
    s[t] = data[t];
#ifdef MENDED
    __syncwarp(0xffff);
#else
    __syncwarp(); // expect: error smem-divergent-barrier
#endif
    data[t] = s[15 - t];
  }
  __syncthreads();
}

void launch(int* data) { halves<<<1, 32>>>(data); }
