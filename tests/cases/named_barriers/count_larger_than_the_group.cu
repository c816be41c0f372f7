__global__ void consumers(int* data) {
  __shared__ int s[64];
  const int t = threadIdx.x;
  if (t < 64) {
    s[t] = data[t];
#ifdef MENDED
    asm volatile("barrier.sync 1, 64;");
#else
    asm volatile("barrier.sync 1, 96;"); // expect: error smem-divergent-barrier
#endif
    data[t] = s[63 - t];
  }
  __syncthreads();
}

void launch(int* data) { consumers<<<1, 128>>>(data); }
