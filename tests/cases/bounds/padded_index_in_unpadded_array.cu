// options: --checks=-smem-bank-conflict
__device__ int padded(int i) { return i + (i >> 5); }

__global__ void stage(const int* in, int* out) {
#ifdef MENDED
  __shared__ int keys[256 + 8];
#else
  __shared__ int keys[256];
#endif
  __shared__ int values[256];
  values[threadIdx.x] = threadIdx.x;
  keys[padded(threadIdx.x)] = in[threadIdx.x]; // expect: error smem-out-of-bounds "'keys["
  __syncthreads();
  out[threadIdx.x] = values[255 - threadIdx.x];
}

void launch(const int* in, int* out) { stage<<<1, 256>>>(in, out); }
