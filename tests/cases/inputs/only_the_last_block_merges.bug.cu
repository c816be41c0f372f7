// The last block of a grid of several merges its values without waiting for them.
#include <cstdlib>

__global__ void finish(const float* in, float* out) {
  __shared__ float value[96];
  const int t = threadIdx.x;
  value[t] = in[blockIdx.x % 1024 * 96 + t]; // note: "writes 'value"
  if (blockIdx.x > 0 && blockIdx.x == gridDim.x - 1) {
    if (t == 0) *out = value[0] + value[32] + value[64]; // expect: warning smem-missing-barrier "missing block barrier"
  }
}

int main(int argc, char** argv) {
  const int value = argc > 1 ? atoi(argv[1]) : 1;
  if (value < 1 || value > 1000000) return 0;
  float *in, *out;
  cudaMalloc(&in, 1 << 24);
  cudaMalloc(&out, 1 << 24);
  cudaMemset(in, 0x3f, 1 << 24);
  finish<<<value, 96>>>(in, out);
  return cudaDeviceSynchronize();
}
