__global__ void stop_at_token(const int* tokens, int* out) {
  __shared__ int stop;
  const int t = threadIdx.x;
  if (t == 0) stop = -1;
  __syncthreads();
  if (t == 0 && tokens[blockIdx.x] == 50256) stop = blockIdx.x;
#ifdef MENDED
  __syncthreads();
#endif
  out[t] = stop; // expect: warning smem-missing-barrier
}

void launch(const int* tokens, int* out) { stop_at_token<<<4, 64>>>(tokens, out); }
