// options: --checks=-smem-bank-conflict
__global__ void insert(const int* in, int* out) {
  __shared__ int keys[128], values[128];
  for (int i = threadIdx.x; i < 128; i += 64) keys[i] = -1;
  __syncthreads();
  const int key = in[threadIdx.x] & 0xffff;
  int slot = key % 128;
  while (atomicCAS(&keys[slot], -1, key) != -1) slot = (slot + 1) % 128;
  values[slot] = threadIdx.x;
#ifdef MENDED
  __syncthreads();
#else
  __syncwarp();
#endif
  for (int i = threadIdx.x; i < 128; i += 64) out[i] = keys[i] < 0 ? 0 : values[i]; // expect: warning smem-missing-barrier
}

void launch(const int* in, int* out) { insert<<<1, 64>>>(in, out); }
