// options: -- --extended-lambda
template <class Body> __global__ void each(Body body) { body(threadIdx.x); }

void launch(int* data) {
  const int last = 63;
  each<<<1, 64>>>([=] __device__(int t) {
    __shared__ int s[64];
    s[t] = data[t];
#ifdef MENDED
    __syncthreads();
#endif
    data[t] = s[last - t]; // expect: error|warning smem-missing-barrier
  });
}
