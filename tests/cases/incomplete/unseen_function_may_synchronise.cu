#include <cassert>
#include <cstdio>
__device__ void wait_for_block();

__global__ void unseen(int* data) { // kernel: status=partial
  __shared__ int s[64];
  s[threadIdx.x] = data[threadIdx.x];
  wait_for_block(); // expect: warning smem-incomplete "wait_for_block"
  data[threadIdx.x] = s[63 - threadIdx.x];
}

__global__ void library_calls_do_not(float* data) {
  __shared__ float s[64];
  s[threadIdx.x] = erff(data[threadIdx.x]) + powf(data[threadIdx.x], 1.5f) + clock();
  assert(data);
  printf("%d\n", threadIdx.x);
  data[threadIdx.x] = s[63 - threadIdx.x]; // expect: error|warning smem-missing-barrier
}

void launch(int* a, float* b) {
  unseen<<<1, 64>>>(a);
  library_calls_do_not<<<1, 64>>>(b);
}
