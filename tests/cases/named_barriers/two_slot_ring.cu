#include <ptx.cuh>
__global__ void ring(const int* in, int* out, int rounds) {
  __shared__ int slot[2][32];
  const int lane = threadIdx.x % 32;
  for (int r = 0; r < rounds; ++r) {
    const int full = 1 + r % 2, empty = 3 + r % 2;
    if (threadIdx.x < 32) {
      if (r >= 2) bar_sync(empty, 96);
      slot[r % 2][lane] = in[r * 32 + lane]; // expect: error|warning smem-missing-barrier
      bar_arrive(full, 96);
    } else {
      bar_sync(full, 96);
#ifdef MENDED
      out[threadIdx.x] += slot[r % 2][31 - lane];
#endif
      if (r + 2 < rounds) bar_arrive(empty, 96);
#ifndef MENDED
      out[threadIdx.x] += slot[r % 2][31 - lane];
#endif
    }
  }
}

void launch(const int* in, int* out) { ring<<<1, 96>>>(in, out, 6); }
