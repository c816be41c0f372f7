__global__ void by_argument(int stride) {
  extern __shared__ int d[];
  d[threadIdx.x * stride] = 1; // expect: note smem-bank-conflict
}

__global__ void by_data(const int* in, int* out) {
  __shared__ int table[256];
  table[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = table[in[threadIdx.x] & 255]; // expect: note smem-bank-conflict "data decides"
}

__global__ void one_word(const int* in, int* out) {
  __shared__ int s[8];
  if (threadIdx.x < 8) s[threadIdx.x] = 0;
  __syncthreads();
  atomicMax(&s[threadIdx.x / 32], in[threadIdx.x]); // expect: note smem-bank-conflict "one word"
}

void launch(int* data, int stride, int bytes) {
  by_argument<<<1, 32, bytes>>>(stride);
  by_data<<<1, 256>>>(data, data); // kernel: cost=range
  one_word<<<1, 256>>>(data, data);
}
