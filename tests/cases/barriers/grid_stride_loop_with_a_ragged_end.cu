#include <cstdlib>
__global__ void scale(int* data, int n) {
  __shared__ int s[64];
#ifdef MENDED
  for (int i = blockIdx.x * 64 + threadIdx.x; i - (int)threadIdx.x < n; i += gridDim.x * 64) {
#else
  for (int i = blockIdx.x * 64 + threadIdx.x; i < n; i += gridDim.x * 64) {
#endif
    s[threadIdx.x] = i < n ? data[i] : 0;
    __syncthreads(); // expect: warning smem-divergent-barrier
    if (i < n) data[i] = s[0];
    __syncthreads();
  }
}

int main(int, char** argv) { scale<<<4, 64>>>(nullptr, atoi(argv[1])); }
