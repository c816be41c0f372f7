__global__ void add_carry(const int* carries, int* out) {
  __shared__ int carry;
#ifdef MENDED
  if (threadIdx.x == 0) carry = blockIdx.x > 0 ? carries[blockIdx.x - 1] : 0;
#else
  if (threadIdx.x == 0 && blockIdx.x == 0) carry = 0;
#endif
  __syncthreads();
  out[blockIdx.x * 32 + threadIdx.x] += carry; // expect: error|warning smem-uninitialized-read
}

void launch(const int* carries, int* out) { add_carry<<<8, 32>>>(carries, out); }
