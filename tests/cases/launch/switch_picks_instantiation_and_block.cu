template <int Threads> __global__ void reverse(int* data) {
  __shared__ int s[Threads];
  s[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = s[Threads - 1 - threadIdx.x];
}

void launch(int* data, int threads) {
  switch (threads) {
  case 64: reverse<64><<<1, threads>>>(data); break;   // kernel: block=[64,1,1]
  case 256: reverse<256><<<1, threads>>>(data); break; // kernel: block=[256,1,1]
  }
}
