struct Flags { unsigned low : 4, high : 4; };

__global__ void mark(unsigned* out) {
  __shared__ Flags flags;
  if (threadIdx.x == 0) flags = {};
  __syncthreads();
  if (threadIdx.x == 0) flags.low = 1;
#ifdef MENDED
  __syncthreads();
#endif
  if (threadIdx.x == 32) flags.high = 2; // expect: error smem-missing-barrier
  __syncthreads();
  out[threadIdx.x] = flags.low + flags.high;
}

void launch(unsigned* out) { mark<<<1, 64>>>(out); }
