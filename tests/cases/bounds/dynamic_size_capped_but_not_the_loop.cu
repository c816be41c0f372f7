#include <algorithm>
#include <cstdlib>
__global__ void cache(const float* in, int n) {
  extern __shared__ float s[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) s[i] = in[i]; // expect: warning smem-out-of-bounds
}

int main(int, char** argv) {
  int n = atoi(argv[1]);
  if (n < 1 || n > 100000) return 1;
  const size_t bytes = std::min<size_t>(n * sizeof(float), 48 * 1024);
#ifdef MENDED
  n = bytes / sizeof(float);
#endif
  cache<<<1, 256, bytes>>>(nullptr, n);
}
