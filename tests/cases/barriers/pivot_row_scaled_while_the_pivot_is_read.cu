__global__ void normalise(float* row) {
  __shared__ float s[64];
  const int t = threadIdx.x;
  s[t] = row[t];
  __syncthreads();
  const float pivot = s[0];
#ifdef MENDED
  __syncthreads();
#endif
  s[t] /= pivot; // expect: error smem-missing-barrier
  row[t] = s[t];
}

void launch(float* row) { normalise<<<1, 64>>>(row); }
