__global__ void fill(int* data) {
  __shared__ int s[256];
  s[threadIdx.x] = data[threadIdx.x]; // expect: error|warning smem-out-of-bounds
}

static void run(int* data, int threads) { fill<<<1, threads>>>(data); }

int main() {
#ifdef MENDED
  int sizes[] = {32, 64, 256};
#else
  int sizes[] = {32, 64, 512};
#endif
  int* data;
  cudaMalloc(&data, 4096);
  for (int i = 0; i < 3; ++i) run(data, sizes[i]);
}
