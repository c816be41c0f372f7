static int next_power_of_two(int n) {
  int p = 1;
  while (p < n) p *= 2;
  return p;
}

__global__ void fill() {
  __shared__ int s[200];
  s[threadIdx.x] = 1; // expect: error|warning smem-out-of-bounds
}

void launch() { fill<<<1, next_power_of_two(200)>>>(); } // kernel: block=[256,1,1] block_from=launch
