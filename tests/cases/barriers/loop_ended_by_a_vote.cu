__global__ void drain(int* data) {
  __shared__ int s[64];
  const int t = threadIdx.x;
  int left = data[t] & 7;
#ifdef MENDED
  while (__syncthreads_or(left > 0)) {
#else
  while (__any_sync(~0u, left > t / 32 * 7)) {
#endif
    s[t] = left--;
    __syncthreads(); // expect: warning smem-divergent-barrier
    data[t] += s[t];
  }
}

void launch(int* data) { drain<<<1, 64>>>(data); }
