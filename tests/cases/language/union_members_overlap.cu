__global__ void phases(const float* in, double* out) {
  __shared__ union { float load[64]; double store[64]; } storage;
  const int t = threadIdx.x;
  storage.load[t] = in[t];
  __syncthreads();
  const float v = storage.load[t];
#ifdef MENDED
  __syncthreads();
#endif
  storage.store[t] = v; // expect: error smem-missing-barrier
  __syncthreads();
  out[t] = storage.store[63 - t];
}

void launch(const float* in, double* out) { phases<<<1, 64>>>(in, out); }
