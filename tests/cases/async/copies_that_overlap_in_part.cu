#include <ptx.cuh>
__global__ void shifted(const int4* in, int4* out) {
  __shared__ int4 s[64];
  const int t = threadIdx.x;
  cp_async16(&s[t], in + t);
#ifdef MENDED
  asm volatile("cp.async.wait_all;");
  __syncthreads();
#endif
  cp_async16(&s[t + 31], in + 32 + t); // expect: error smem-missing-barrier
  asm volatile("cp.async.wait_all;");
  __syncthreads();
  out[t] = s[t];
}

void launch(const int4* in, int4* out) { shifted<<<1, 32>>>(in, out); }
