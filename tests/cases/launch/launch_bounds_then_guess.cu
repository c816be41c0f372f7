__global__ void __launch_bounds__(192) bounded() { // kernel: block=[192,1,1] block_from=launch_bounds launch=null
  __shared__ int s[192];
  s[threadIdx.x] = 1;
}

__global__ void guessed() { // kernel: block=[16,8,1] block_from=guess
  __shared__ int tile[8][16];
  tile[threadIdx.y][threadIdx.x] = 1;
}
