// options: --notes
__global__ void at_lane() { // kernel: wavefronts=1 ideal_wavefronts=1
  __shared__ int b[64];
  const int lane = threadIdx.x % 32;
  b[lane] = lane;
}

__global__ void at_twice_the_lane() { // kernel: wavefronts=2 ideal_wavefronts=1
  __shared__ int b[64];
  const int lane = threadIdx.x % 32;
  b[2 * lane] = lane; // expect: warning smem-bank-conflict "writing 'b'" ways=2 // note: "lanes 0, 16 of warp 0"
}

void launch() {
  at_lane<<<1, 32>>>();
  at_twice_the_lane<<<1, 32>>>();
}
