// Eight warps store their own number into the same 32 slots, indexed by the thread index modulo 32.
__global__ void warp_numbers(int* out) {
  __shared__ int slot[32];
  slot[threadIdx.x % 32] = 0; // note: "writes 'slot"
  slot[threadIdx.x % 32] = threadIdx.x / 32; // expect: error smem-missing-barrier "missing block barrier" // expect: error smem-race "race on 'slot'"
  out[threadIdx.x] = slot[threadIdx.x % 32]; // expect: error smem-missing-barrier "missing block barrier"
}

int main() {
  int* out;
  cudaMalloc(&out, 256 * sizeof(int));
  warp_numbers<<<1, 256>>>(out);
  return cudaDeviceSynchronize();
}
