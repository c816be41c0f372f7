__global__ void exchange(int* data) {
  __shared__ int s[32];
  const int t = threadIdx.x;
  s[t] = data[t];
  __syncwarp(t < 16 ? 0x0000ffff : 0xffff0000);
#ifdef MENDED
  data[t] = s[t ^ 8];
#else
  data[t] = s[t ^ 16]; // expect: error smem-missing-barrier "warp barrier"
#endif
}

void launch(int* data) { exchange<<<1, 32>>>(data); }
