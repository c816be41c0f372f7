// options: --max-steps 3000000
int processors();

__global__ void persistent() {
  __shared__ int s[32];
  for (int tile = blockIdx.x; tile < 256; tile += gridDim.x)
    for (int step = 0; step < 100000; ++step) s[threadIdx.x] = step;
}

void launch() { persistent<<<processors(), 32>>>(); } // kernel: status=analysed
