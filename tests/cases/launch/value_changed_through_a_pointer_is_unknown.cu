void configure(int* bytes);

__global__ void fill(int* data) {
  extern __shared__ int s[];
  s[threadIdx.x] = data[threadIdx.x];
}

void launch(int* data) {
  int bytes = 0;
  configure(&bytes);
  fill<<<1, 32, bytes>>>(data);
}
