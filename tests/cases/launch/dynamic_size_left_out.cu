__global__ void fill(int* data) {
  extern __shared__ int s[];
  s[threadIdx.x] = data[threadIdx.x]; // expect: error smem-out-of-bounds "0 bytes"
}

void launch(int* data) { fill<<<1, 32>>>(data); }
