__global__ void uniform(const int* lengths, int* out, int rows) {
  __shared__ int s[64], length;
  const int t = threadIdx.x;
  if (blockIdx.x >= rows || lengths[blockIdx.x] == 0) return;
  if (t == 0) length = atomicAdd(out, 1) % 5;
  __syncthreads();
  for (int i = 0; i < length + lengths[blockIdx.x] % 4; ++i) {
    s[t] = i;
    __syncthreads();
    out[t + 1] += s[63 - t];
    __syncthreads();
  }
}

void launch(const int* lengths, int* out, int rows) { uniform<<<rows, 64>>>(lengths, out, rows); }
