// smemlint: block(128)
__global__ void rounds(const int* limit, float* out, int n) {
  __shared__ float s[128];
  const int end = limit ? *limit % 64 : n;
  for (int first = blockIdx.x * 128; first < end; first += gridDim.x * 128) {
    s[threadIdx.x] = first; // expect: warning smem-missing-barrier
    __syncwarp();
    out[threadIdx.x] += s[threadIdx.x ^ 1];
  }
}
