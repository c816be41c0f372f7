__global__ void vote(int* data) {
  __shared__ int s[64];
  const int t = threadIdx.x;
  s[t] = data[t];
#ifdef MENDED
  if (__syncthreads_or(s[t]) && t < 40) data[t] = 0;
#else
  if (t < 40 && __syncthreads_or(s[t])) data[t] = 0; // expect: error smem-divergent-barrier
#endif
  __syncthreads(); // expect: warning smem-divergent-barrier "has left" // note: "waits here"
}

void launch(int* data) { vote<<<1, 64>>>(data); }
