#include <cstdlib>
__global__ void carve(int n) {
  extern __shared__ float pool[];
#ifdef MENDED
  double* sums = reinterpret_cast<double*>(pool + (n + 1) / 2 * 2);
#else
  double* sums = reinterpret_cast<double*>(pool + n);
#endif
  sums[threadIdx.x] = 0; // expect: warning smem-misaligned "8-byte"
}

int main(int, char** argv) {
  const int n = atoi(argv[1]);
  if (n < 1 || n > 1000) return 1;
  carve<<<1, 32, (n + 1) * sizeof(float) + 32 * sizeof(double)>>>(n);
}
