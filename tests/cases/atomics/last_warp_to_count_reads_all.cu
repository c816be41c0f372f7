__global__ void last_sums(const int* in, int* out) {
  __shared__ int partial[4], done;
  if (threadIdx.x == 0) done = 0;
  __syncthreads();
  if (threadIdx.x % 32 != 0) return;
  partial[threadIdx.x / 32] = in[threadIdx.x];
#ifdef MENDED
  __threadfence_block();
#endif
  if (atomicAdd(&done, 1) != 3) return;
  __threadfence_block();
  *out = partial[0] + partial[1] + partial[2] + partial[3]; // expect: error|warning smem-missing-barrier
}

void launch(const int* in, int* out) { last_sums<<<1, 128>>>(in, out); }
