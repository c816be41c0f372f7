__managed__ int counter;

__global__ void child() {
  __shared__ int s[32];
  register auto index = threadIdx;
  const short narrowed[] = {counter};
  s[index.x] = narrowed[0]; // expect: error smem-out-of-bounds
}

__global__ void parent() { child<<<1, 64>>>(); } // kernel: block=[64,1,1]
