#include <cstdlib>
__global__ void row_sums(const float* in, float* out, int width) {
  extern __shared__ float row[];
  for (int i = threadIdx.x; i < width; i += blockDim.x) row[i] = in[i];
  if (threadIdx.x == 0) row[width] = 0; // expect: warning smem-out-of-bounds
  __syncthreads();
  if (threadIdx.x < width) out[threadIdx.x] = row[threadIdx.x];
}

static size_t bytes_for(int width) {
#ifdef MENDED
  return (width + 1) * sizeof(float);
#else
  return width * sizeof(float);
#endif
}
static void inner(const float* in, float* out, int width) { row_sums<<<1, 64, bytes_for(width)>>>(in, out, width); }
static void outer(float* data, int width) { inner(data, data, width); }

int main(int, char** argv) {
  const int width = atoi(argv[1]);
  if (width < 1 || width > 4096) return 1;
  outer(nullptr, width);
}
