#include <cstdlib>
__global__ void cache(const float* in, int n) {
  extern __shared__ float s[];
  if (threadIdx.x < n) s[threadIdx.x] = in[threadIdx.x];
}

int main(int, char** argv) {
  const int n = atoi(argv[1]);
#ifdef MENDED
  if (n < 1 || n > 8192) return 1;
#else
  if (n < 1 || n > 131072) return 1;
#endif
  cache<<<1, 256, n * sizeof(float)>>>(nullptr, n); // expect: warning smem-out-of-bounds "at most"
}
