#include <ptx.cuh>
__global__ void stage(const int4* in, int4* out) {
  __shared__ int4 s[64];
  cp_async16(&s[threadIdx.x], in + threadIdx.x);
#ifdef MENDED
  asm volatile("cp.async.wait_all;");
#else
  cp_wait<0>();
#endif
  out[threadIdx.x] = s[threadIdx.x]; // expect: error smem-missing-barrier "wait"
}

void launch(const int4* in, int4* out) { stage<<<1, 64>>>(in, out); }
