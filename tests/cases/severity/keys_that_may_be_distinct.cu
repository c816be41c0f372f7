// options: --notes

// smemlint: block(64)
__global__ void find(const int* keys, int* out) {
  __shared__ int place;
  if (keys[threadIdx.x] == 1) place = threadIdx.x; // expect: note smem-race
}

// smemlint: block(64)
__global__ void above(const int* keys, int* out) {
  __shared__ int place;
  if (keys[threadIdx.x] > 1) place = threadIdx.x; // expect: warning smem-race
}

// smemlint: block(64)
__global__ void exchange_of_the_same_value() {
  __shared__ int flag;
  if (threadIdx.x == 0) flag = 1;
  if (threadIdx.x == 40) atomicExch(&flag, 1); // expect: note smem-missing-barrier
}
