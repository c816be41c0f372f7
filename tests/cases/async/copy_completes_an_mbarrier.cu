#include <ptx.cuh>
__global__ void stage(const int4* in, int4* out) {
  __shared__ int4 s[32];
  __shared__ Mbarrier full;
  const int t = threadIdx.x;
  if (t == 0) mbar_init(&full, 32);
  __syncthreads();
  if (t < 32) {
    cp_async16(&s[t], in + t);
#ifdef MENDED
    asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(address(&full)));
#else
    mbar_arrive(&full);
#endif
  } else {
    mbar_wait(&full, 0);
    out[t] = s[63 - t]; // expect: error smem-missing-barrier
  }
}

void launch(const int4* in, int4* out) { stage<<<1, 64>>>(in, out); }
