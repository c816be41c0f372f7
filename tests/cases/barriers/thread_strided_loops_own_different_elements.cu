#include <cstdlib>
__global__ void cache_row(const float* in, float* out, int width) {
  extern __shared__ float row[];
  for (int i = threadIdx.x; i < width / 4; i += blockDim.x)
    reinterpret_cast<float4*>(row)[i] = reinterpret_cast<const float4*>(in)[i];
#ifdef MENDED
  __syncthreads();
#endif
  for (int i = threadIdx.x; i < width; i += blockDim.x) out[i] = row[i]; // expect: warning smem-missing-barrier
}

int main(int, char** argv) {
  const int width = atoi(argv[1]);
  if (width <= 0 || width > 8192 || width % 4) return 1;
  cache_row<<<1, 128, width * sizeof(float)>>>(nullptr, nullptr, width);
}
