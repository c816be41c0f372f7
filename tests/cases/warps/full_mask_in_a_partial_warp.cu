__global__ void exchange(int* data) {
  __shared__ int s[48];
  s[threadIdx.x] = data[threadIdx.x];
  __syncwarp();
  data[threadIdx.x] = s[threadIdx.x ^ 1];
}

void launch(int* data) { exchange<<<1, 48>>>(data); }
