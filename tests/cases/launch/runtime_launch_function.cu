__global__ void fill(int stride) {
  extern __shared__ int s[];
  s[threadIdx.x * stride] = 1; // expect: error|warning smem-out-of-bounds
}

void launch() {
  int stride = 3;
  void* arguments[] = {&stride};
  cudaLaunchKernel((void*)fill, dim3(1), dim3(96), arguments, 96 * sizeof(int), 0); // kernel: block=[96,1,1]
}
