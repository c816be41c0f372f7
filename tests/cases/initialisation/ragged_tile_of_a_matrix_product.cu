#include <cstdlib>
__global__ void product(const float* a, const float* b, float* c, int n) {
  __shared__ float as[16][16], bs[16][16];
  const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, col = blockIdx.x * 16 + x;
  float sum = 0;
  for (int k0 = 0; k0 < n; k0 += 16) {
    if (row < n && k0 + x < n) as[y][x] = a[row * n + k0 + x];
    bs[y][x] = col < n && k0 + y < n ? b[(k0 + y) * n + col] : 0;
    __syncthreads();
#ifdef MENDED
    for (int k = 0; k < min(16, n - k0); ++k) sum += as[y][k] * bs[k][x];
#else
    for (int k = 0; k < 16; ++k) sum += as[y][k] * bs[k][x]; // expect: warning smem-uninitialized-read "'as["
#endif
    __syncthreads();
  }
  if (row < n && col < n) c[row * n + col] = sum;
}

int main(int, char** argv) {
  const int n = atoi(argv[1]);
  if (n < 1 || n > 512) return 1;
  product<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(nullptr, nullptr, nullptr, n);
}
