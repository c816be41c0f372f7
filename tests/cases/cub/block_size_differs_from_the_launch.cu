// needs: toolkit
#include <cub/block/block_reduce.cuh>

__global__ void sum(const float* in, float* out) {
  using Reduce = cub::BlockReduce<float, 256>;
  __shared__ Reduce::TempStorage storage;
  const float total = Reduce(storage).Sum(in[threadIdx.x]); // expect: error smem-uninitialized-read
  if (threadIdx.x == 0) *out = total;
}

void launch(const float* in, float* out) {
#ifdef MENDED
  sum<<<1, 256>>>(in, out);
#else
  sum<<<1, 128>>>(in, out);
#endif
}
