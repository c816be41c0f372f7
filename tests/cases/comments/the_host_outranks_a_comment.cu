/* smemlint: block(512) */
__global__ void fill() {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
}

void launch() { fill<<<1, 64>>>(); } // kernel: block=[64,1,1] block_from=launch
