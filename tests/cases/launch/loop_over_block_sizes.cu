__global__ void reverse(int* data) {
  __shared__ int s[256];
  s[threadIdx.x] = data[threadIdx.x]; // expect: error|warning smem-out-of-bounds
  __syncthreads();
  data[threadIdx.x] = s[blockDim.x - 1 - threadIdx.x]; // expect: error|warning smem-out-of-bounds
}

void launch(int* data) {
#ifdef MENDED
  for (int threads = 32; threads <= 256; threads *= 2) reverse<<<1, threads>>>(data);
#else
  for (int threads = 32; threads <= 512; threads *= 2) reverse<<<1, threads>>>(data);
#endif
}
