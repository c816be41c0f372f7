// options: --checks=-smem-bank-conflict
#include <ptx.cuh>
#ifdef MENDED
constexpr int kPitch = 64 + 8;
#else
constexpr int kPitch = 64 + 4;
#endif

__global__ void stage(const uint4* in, unsigned* out) {
  __shared__ __align__(128) short tile[32][kPitch];
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address(tile[threadIdx.x])), "l"(in + threadIdx.x)); // expect: error smem-misaligned
  asm volatile("cp.async.wait_all;");
  __syncthreads();
  unsigned r;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(r) : "r"(address(tile[threadIdx.x]))); // expect: error smem-misaligned
  out[threadIdx.x] = r;
}

void launch(const uint4* in, unsigned* out) { stage<<<1, 32>>>(in, out); }
