__global__ void jacobi(const float* in, float* out, int steps) {
  __shared__ float a[64], b[64];
  float* buffers[2] = {a, b};
  const int t = threadIdx.x;
  a[t] = in[t];
  __syncthreads();
  for (int step = 0; step < steps; ++step) {
    buffers[1][t] = buffers[0][t ^ 1] + buffers[0][63 - t]; // expect: warning smem-race
    __syncthreads();
    float* old = buffers[0];
    buffers[0] = buffers[1];
#ifdef MENDED
    buffers[1] = old;
#endif
  }
  out[t] = buffers[0][t];
}

void launch(const float* in, float* out, int steps) { jacobi<<<1, 64>>>(in, out, steps); }
