// options: --arch sm_86
__global__ void too_static() { // expect: error smem-out-of-bounds "must be dynamic"
  __shared__ float s[128][128];
  s[0][threadIdx.x] = 1;
}

__global__ void dynamic() {
  extern __shared__ float d[];
  d[threadIdx.x] = 1;
}

void launch() {
  too_static<<<1, 32>>>();
  cudaFuncSetAttribute(dynamic, cudaFuncAttributeMaxDynamicSharedMemorySize, 99 * 1024);
  dynamic<<<1, 32, 99 * 1024>>>();
  dynamic<<<1, 32, 160 * 1024>>>(); // expect: error smem-out-of-bounds "sm_86"
}
