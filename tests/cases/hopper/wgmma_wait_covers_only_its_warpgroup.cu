// options: --arch sm_90a
#include <ptx.cuh>
__device__ unsigned long long describe(const void* operand) { return address(operand) >> 4 | 8ull << 16 | 16ull << 32; }

__global__ void multiply(const uint4* in, float* out) {
  __shared__ __align__(128) uint4 a[256], b[16];
  const int t = threadIdx.x;
  float d[4] = {};
  for (int k = 0; k < 3; ++k) {
    a[t] = in[k * 256 + t];
    if (t < 16) b[t] = in[k * 16 + t]; // expect: error smem-missing-barrier
    fence_proxy();
    __syncthreads();
    asm volatile("wgmma.fence.sync.aligned;"
                 "wgmma.mma_async.sync.aligned.m64n8k16.f32.bf16.bf16 {%0, %1, %2, %3}, %4, %5, 1, 1, 1, 0, 0;"
                 "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "l"(describe(a + t / 128 * 128)), "l"(describe(b)));
#ifdef MENDED
    __syncthreads();
#else
    bar_sync(1 + t / 128, 128);
#endif
  }
  out[t] = d[0] + d[1] + d[2] + d[3];
}

void launch(const uint4* in, float* out) { multiply<<<1, 256>>>(in, out); }
