// One warp copies a buffer into shared memory and the other warps read it without waiting.
__global__ void reverse(const float* in, float* out) {
  __shared__ float stage[1024];
  if (threadIdx.x < warpSize)
    for (int i = threadIdx.x; i < 1024; i += warpSize) stage[i] = in[i]; // note: "writes 'stage"
  out[threadIdx.x] = stage[1023 - threadIdx.x]; // expect: error smem-missing-barrier "missing block barrier"
}

int main() {
  float *in, *out;
  cudaMalloc(&in, 4096);
  cudaMalloc(&out, 4096);
  cudaMemset(in, 0x3f, 4096);
  reverse<<<1, 96>>>(in, out);
  return cudaDeviceSynchronize();
}
