#include <ptx.cuh>
__global__ void stages(const int4* in, int* out, int tiles) {
  __shared__ int4 s[3][32];
  const int t = threadIdx.x;
  for (int k = 0; k < 2; ++k) {
    if (k < tiles) cp_async16(&s[k][t], in + k * 32 + t);
    cp_commit();
  }
  for (int k = 0; k < tiles; ++k) {
    cp_wait<1>();
    __syncthreads();
    if (k + 2 < tiles) cp_async16(&s[(k + 2) % 3][t], in + (k + 2) * 32 + t);
#ifdef MENDED
    cp_commit();
#else
    if (k + 2 < tiles) cp_commit();
#endif
    const int4 v = s[k % 3][31 - t]; // expect: warning smem-missing-barrier "wait"
    out[t] += v.x + v.y + v.z + v.w;
  }
}

void launch(const int4* in, int* out, int tiles) { stages<<<1, 32>>>(in, out, tiles); }
