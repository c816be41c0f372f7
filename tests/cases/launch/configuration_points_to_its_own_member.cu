__global__ void fill() {
  __shared__ int s[1024];
  s[threadIdx.x] = 0;
}

struct Setup {
  cudaLaunchAttribute attribute;
  cudaLaunchConfig_t configuration;

  explicit Setup(dim3 block) {
    configuration = {};
    configuration.gridDim = dim3(1);
    configuration.blockDim = block;
    configuration.attrs = &attribute;
  }
};

void launch() {
  Setup setup(96);
  cudaLaunchKernelEx(&setup.configuration, fill); // kernel: block=[96,1,1] block_from=launch
}
