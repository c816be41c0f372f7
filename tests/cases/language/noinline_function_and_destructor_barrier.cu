struct Phase {
#ifdef MENDED
  __device__ ~Phase() { __syncthreads(); }
#endif
};
__device__ __noinline__ void put(int* s, int v) { s[threadIdx.x] = v; }

__global__ void scoped(const int* in, int* out) {
  __shared__ int s[64];
  {
    Phase phase;
    put(s, in[threadIdx.x]); // note: "this call"
  }
  out[threadIdx.x] = s[63 - threadIdx.x]; // expect: error smem-missing-barrier
}

void launch(const int* in, int* out) { scoped<<<1, 64>>>(in, out); }
