#include <cstdlib>
__global__ void reverse(int* data, int n) {
  __shared__ int s[64];
  const int i = blockIdx.x * 64 + threadIdx.x;
  if (i >= n) return;
  s[threadIdx.x] = data[i];
  __syncthreads(); // expect: warning smem-divergent-barrier
  data[i] = s[63 - threadIdx.x]; // expect: warning smem-uninitialized-read
}

int main(int, char** argv) {
  const int n = atoi(argv[1]);
#ifdef MENDED
  if (n % 64 != 0) return 1;
#endif
  reverse<<<(n + 63) / 64, 64>>>(nullptr, n);
}
