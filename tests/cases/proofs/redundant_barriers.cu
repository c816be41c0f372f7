// options: --prove --notes

// smemlint: block(64)
__global__ void twice(const float* in, float* out) {
  __shared__ float s[64];
  s[threadIdx.x] = in[threadIdx.x];
  __syncthreads(); // expect: note smem-redundant-barrier
  __syncthreads();
  out[threadIdx.x] = s[63 - threadIdx.x];
}

// smemlint: block(64)
__global__ void orders_global_memory(float* data, float* out) {
  __shared__ float s[64];
  s[threadIdx.x] = data[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x + 64] = s[threadIdx.x] + data[63 - threadIdx.x];
}

// smemlint: block(64)
__global__ void may_work_in_place(const float* in, float* out) {
  __shared__ float s[64];
  s[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[63 - threadIdx.x] = s[threadIdx.x];
}

// smemlint: block(64)
__global__ void signals_another_block(float* out, int* done) {
  out[threadIdx.x] = 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(done, 1);
}



// smemlint: block(64)
__global__ void orders_unseen_calls() {
  printf("before");
  __syncthreads();
  printf("after");
}

// smemlint: instantiate(0) block(64)
// smemlint: instantiate(32) block(64)
template <int Partner> __global__ void one_instantiation_needs_it(float* out) {
  __shared__ float s[64];
  s[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x ^ Partner];
}
