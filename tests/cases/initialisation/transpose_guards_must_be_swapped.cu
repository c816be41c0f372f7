#include <cstdlib>
__global__ void transpose(const float* in, float* out, int width, int height) {
  __shared__ float tile[32][33];
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  if (x < width && y < height) tile[threadIdx.y][threadIdx.x] = in[y * width + x];
  __syncthreads();
  const int u = blockIdx.y * 32 + threadIdx.x, v = blockIdx.x * 32 + threadIdx.y;
#ifdef MENDED
  if (u < height && v < width) out[v * height + u] = tile[threadIdx.x][threadIdx.y];
#else
  if (x < width && y < height) out[v * height + u] = tile[threadIdx.x][threadIdx.y]; // expect: warning smem-uninitialized-read
#endif
}

int main(int, char** argv) {
  const int width = atoi(argv[1]), height = atoi(argv[2]);
  if (width < 1 || height < 1) return 1;
  transpose<<<dim3((width + 31) / 32, (height + 31) / 32), dim3(32, 32)>>>(nullptr, nullptr, width, height);
}
