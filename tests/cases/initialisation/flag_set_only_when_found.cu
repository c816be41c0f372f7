__global__ void search(const int* in, int* out, int key) {
  __shared__ int found;
#ifdef MENDED
  if (threadIdx.x == 0) found = 0;
#endif
  __syncthreads();
  if (in[threadIdx.x] == key) atomicExch(&found, 1);
  __syncthreads();
  if (found) out[threadIdx.x] = 1; // expect: warning smem-uninitialized-read
}

void launch(const int* in, int* out, int key) { search<<<1, 64>>>(in, out, key); }
