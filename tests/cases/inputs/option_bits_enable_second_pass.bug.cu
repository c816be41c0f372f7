// A second pass that one combination of option bits enables reuses the buffer too early.
#include <cstdlib>

__global__ void filter(const float* in, float* out, unsigned options) {
  __shared__ float row[64];
  const int t = threadIdx.x;
  row[t] = in[t];
  __syncthreads();
  float v = row[t] + row[(t + 33) % 64]; // note: "reads 'row"
  if ((options & 0x7c6) == 0x444) {
    row[t] = v; // expect: warning smem-missing-barrier "missing block barrier"
    __syncthreads();
    v = row[63 - t];
  }
  out[t] = v;
}

int main(int argc, char** argv) {
  const int value = argc > 1 ? atoi(argv[1]) : 3;
  if (value < 1 || value > 1000000) return 0;
  float *in, *out;
  cudaMalloc(&in, 1 << 24);
  cudaMalloc(&out, 1 << 24);
  cudaMemset(in, 0x3f, 1 << 24);
  filter<<<1, 64>>>(in, out, value);
  return cudaDeviceSynchronize();
}
