__global__ void exchange(int* out) {
  __device__ __shared__ int s[64];
  s[threadIdx.x] = 1;
  out[threadIdx.x] = s[63 - threadIdx.x]; // expect: error smem-missing-barrier
}

void launch(int* out) { exchange<<<1, 64>>>(out); }
