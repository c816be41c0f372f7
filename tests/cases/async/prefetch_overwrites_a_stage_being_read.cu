#include <cuda_pipeline.h>
__global__ void stages(const float* in, float* out) {
  __shared__ float s[2][64];
  const int t = threadIdx.x;
  __pipeline_memcpy_async(&s[0][t], in + t, 4);
  __pipeline_commit();
  for (int k = 0; k < 4; ++k) {
    __pipeline_memcpy_async(&s[~k & 1][t], in + (k + 1) * 64 + t, 4); // expect: error smem-missing-barrier
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    out[t] += s[k & 1][63 - t];
#ifdef MENDED
    __syncthreads();
#endif
  }
}

void launch(const float* in, float* out) { stages<<<1, 64>>>(in, out); }
