#include <cuda_fp16.h>
__global__ void halo(const half2* in) {
  __shared__ __align__(16) half row[68];
#ifdef MENDED
  *reinterpret_cast<half2*>(&row[2 + 2 * threadIdx.x]) = in[threadIdx.x];
#else
  *reinterpret_cast<half2*>(&row[1 + 2 * threadIdx.x]) = in[threadIdx.x]; // expect: error smem-misaligned
#endif
}

void launch(const half2* in) { halo<<<1, 32>>>(in); }
