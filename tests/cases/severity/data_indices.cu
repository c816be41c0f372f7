// options: --checks=-smem-bank-conflict
__global__ void update(const int* in, int* out) {
  __shared__ int bins[64];
  bins[threadIdx.x] = 0;
  __syncthreads();
  bins[in[threadIdx.x]]++; // expect: warning smem-race
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void scatter(const int* permutation, int* out) {
  __shared__ int s[64];
  s[permutation[threadIdx.x]] = threadIdx.x; // expect: note smem-race // note: "depends on data"
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}

void launch(const int* in, int* out) {
  update<<<1, 64>>>(in, out);
  scatter<<<1, 64>>>(in, out);
}
