__device__ bool elect() {
  unsigned chosen;
  asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }" : "=r"(chosen));
  return chosen;
}

__global__ void publish(int* out) {
  __shared__ int s;
#ifdef MENDED
  if (threadIdx.x < 32 && elect()) s = threadIdx.x;
#else
  if (elect()) s = threadIdx.x; // expect: error|warning smem-race
#endif
  __syncthreads();
  out[threadIdx.x] = s;
}

void launch(int* out) { publish<<<1, 64>>>(out); }
