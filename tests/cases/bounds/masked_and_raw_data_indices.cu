// options: --checks=-smem-bank-conflict
__global__ void masked(const unsigned* in) {
  __shared__ unsigned bins[200];
  for (int i = threadIdx.x; i < 200; i += blockDim.x) bins[i] = 0;
  __syncthreads();
  atomicAdd(&bins[in[threadIdx.x] & 255], 1); // expect: warning smem-out-of-bounds
}

__global__ void shifted(const unsigned* in) {
  __shared__ unsigned bins[128];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[in[threadIdx.x] >> 24], 1); // expect: warning smem-out-of-bounds
}

__global__ void raw(const unsigned* in) {
  __shared__ unsigned bins[128];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[in[threadIdx.x]], 1);
}

__global__ void checked(const unsigned* in) {
  __shared__ unsigned bins[128];
  bins[threadIdx.x] = 0;
  __syncthreads();
  if (in[threadIdx.x] < 128) atomicAdd(&bins[in[threadIdx.x]], 1);
}

void launch(const unsigned* in) {
  masked<<<1, 128>>>(in);
  shifted<<<1, 128>>>(in);
  raw<<<1, 128>>>(in);
  checked<<<1, 128>>>(in);
}
