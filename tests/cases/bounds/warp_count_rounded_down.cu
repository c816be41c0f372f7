#include <cstdlib>
__global__ void warp_sums(const float* in) {
  extern __shared__ float partial[];
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = in[threadIdx.x]; // expect: warning smem-out-of-bounds
}

int main(int, char** argv) {
  const int threads = atoi(argv[1]);
  if (threads < 32 || threads > 1024) return 1;
#ifdef MENDED
  warp_sums<<<1, threads, (threads + 31) / 32 * sizeof(float)>>>(nullptr);
#else
  warp_sums<<<1, threads, threads / 32 * sizeof(float)>>>(nullptr);
#endif
}
