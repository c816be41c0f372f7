__global__ void one_warp_is_enough(int* out) { // note: "avoids it"
  __shared__ int s[256];
  s[threadIdx.x % 32] = threadIdx.x; // expect: note smem-race
}

__global__ void wrong_with_every_block(int* data) {
  __shared__ int s[256];
  s[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = s[threadIdx.x ^ 1]; // expect: warning smem-missing-barrier
}
