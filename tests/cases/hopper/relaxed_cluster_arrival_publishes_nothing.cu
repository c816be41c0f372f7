#include <ptx.cuh>
__global__ void __cluster_dims__(2, 1, 1) swap_blocks(int* data) {
  __shared__ int s[32];
  s[threadIdx.x] = data[threadIdx.x];
#ifdef MENDED
  asm volatile("barrier.cluster.arrive.release.aligned; barrier.cluster.wait.acquire.aligned;");
#else
  asm volatile("barrier.cluster.arrive.relaxed.aligned; barrier.cluster.wait.aligned;");
#endif
  int v;
  // expect: error smem-missing-barrier
  asm volatile("{ .reg .b32 r, a; mov.u32 r, %%cluster_ctarank; xor.b32 r, r, 1; mapa.shared::cluster.u32 a, %1, r; ld.shared::cluster.u32 %0, [a]; }" : "=r"(v) : "r"(address(&s[threadIdx.x])));
  data[threadIdx.x] = v;
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;");
}

void launch(int* data) { swap_blocks<<<2, 32>>>(data); }
