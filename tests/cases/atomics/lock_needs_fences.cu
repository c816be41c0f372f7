__global__ void locked(const int* in, int* out) {
  __shared__ int lock, total;
  if (threadIdx.x == 0) lock = total = 0;
  __syncthreads();
  if (threadIdx.x % 32 == 0) {
    while (atomicCAS(&lock, 0, 1) != 0) {}
#ifdef MENDED
    __threadfence_block();
#endif
    total += in[threadIdx.x]; // expect: error smem-missing-barrier "missing fence"
#ifdef MENDED
    __threadfence_block();
#endif
    atomicExch(&lock, 0);
  }
  __syncthreads();
  *out = total;
}

void launch(const int* in, int* out) { locked<<<1, 128>>>(in, out); }
