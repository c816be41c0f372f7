__global__ void reverse(int* data) {
  __shared__ volatile int s[64];
  s[threadIdx.x] = data[threadIdx.x];
  __threadfence();
  data[threadIdx.x] = s[63 - threadIdx.x]; // expect: error smem-missing-barrier "block barrier"
}

void launch(int* data) { reverse<<<1, 64>>>(data); }
