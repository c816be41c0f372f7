template <class T> __device__ T broadcast(T v) {
  static __shared__ T slot;
  if (threadIdx.x == 0) slot = v; // expect: error smem-missing-barrier
  __syncthreads();
  return slot;
}

__global__ void two_values(const int* in, float* out) {
  const int a = broadcast(in[threadIdx.x]);
#ifdef MENDED
  out[threadIdx.x] = a + broadcast<float>(in[64 + threadIdx.x]);
#else
  out[threadIdx.x] = a + broadcast<int>(in[64 + threadIdx.x]);
#endif
}

void launch(const int* in, float* out) { two_values<<<1, 64>>>(in, out); }
