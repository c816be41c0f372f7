// options: --checks=-smem-bank-conflict
__global__ void compact(const int* in, int* out) {
  __shared__ int queue[256], length;
  if (threadIdx.x == 0) length = 0;
  __syncthreads();
  for (int i = threadIdx.x; i < 1024; i += 256) {
    if (in[i] <= 0) continue;
    const int at = atomicAdd(&length, 1);
#ifdef MENDED
    if (at >= 256) continue;
#endif
    queue[at] = in[i]; // expect: warning smem-out-of-bounds
  }
  __syncthreads();
  if (threadIdx.x < length) out[threadIdx.x] = queue[threadIdx.x];
}

void launch(const int* in, int* out) { compact<<<1, 256>>>(in, out); }
