// Partial sums are flushed once in 256 rounds; the flush is not ordered before the next round.
#include <cstdlib>

__global__ void accumulate(const float* in, float* out, int rounds) {
  __shared__ float partial[128];
  const int t = threadIdx.x;
  float mine = 0;
  for (int round = 0; round < rounds; ++round) {
    mine += in[round % 1024 * 128 + t];
    partial[t] = mine; // expect: warning smem-missing-barrier "missing block barrier"
    if ((round & 255) == 255) {
      __syncthreads();
      out[round / 256 % 1024 * 128 + t] = partial[127 - t]; // note: "reads 'partial"
    }
  }
}

int main(int argc, char** argv) {
  const int value = argc > 1 ? atoi(argv[1]) : 10;
  if (value < 1 || value > 1000000) return 0;
  float *in, *out;
  cudaMalloc(&in, 1 << 24);
  cudaMalloc(&out, 1 << 24);
  cudaMemset(in, 0x3f, 1 << 24);
  accumulate<<<1, 128>>>(in, out, value);
  return cudaDeviceSynchronize();
}
