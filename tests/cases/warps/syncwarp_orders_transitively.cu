__global__ void relay(int* data) {
  __shared__ int s;
  const int t = threadIdx.x;
  if (t == 0) s = data[0];
#ifdef MENDED
  if (t < 2) __syncwarp(0b011);
  if (t == 1 || t == 2) __syncwarp(0b110);
#else
  if (t == 1 || t == 2) __syncwarp(0b110);
  if (t < 2) __syncwarp(0b011);
#endif
  if (t == 2) data[1] = s; // expect: error smem-missing-barrier
}

void launch(int* data) { relay<<<1, 32>>>(data); }
