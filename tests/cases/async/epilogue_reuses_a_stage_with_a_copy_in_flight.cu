#include <ptx.cuh>
__global__ void epilogue(const int4* in, int4* out) {
  __shared__ int4 s[64];
  const int t = threadIdx.x;
  cp_async16(&s[t], in, 0);
  cp_commit();
#ifdef MENDED
  cp_wait<0>();
#endif
  __syncthreads();
  s[t] = in[t]; // expect: error smem-missing-barrier "wait"
}

void launch(const int4* in, int4* out) { epilogue<<<1, 64>>>(in, out); }
