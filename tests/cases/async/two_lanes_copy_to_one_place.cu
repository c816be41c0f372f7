#include <ptx.cuh>
__global__ void halved(const int4* in, int4* out) {
  __shared__ int4 s[32];
  const int t = threadIdx.x;
#ifdef MENDED
  cp_async16(&s[t], in + t);
#else
  cp_async16(&s[t / 2], in + t); // expect: error smem-race
#endif
  asm volatile("cp.async.wait_all;");
  __syncthreads();
  out[t] = s[t / 2];
}

void launch(const int4* in, int4* out) { halved<<<1, 32>>>(in, out); }
