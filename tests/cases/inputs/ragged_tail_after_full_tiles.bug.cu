// Only a length that leaves a partial tile after at least one full tile reaches the unordered store.
#include <cstdlib>

__global__ void mirror(const float* in, float* out, int length) {
  __shared__ float tile[128];
  const int t = threadIdx.x;
  int base = 0;
  for (; base + 128 <= length; base += 128) {
    __syncthreads();
    tile[t] = in[base + t];
    __syncthreads();
    out[base + t] = tile[127 - t]; // note: "reads 'tile"
  }
  if (base < length) {
    tile[t] = base + t < length ? in[base + t] : 0.0f; // expect: warning smem-missing-barrier "missing block barrier"
    __syncthreads();
    if (base + t < length) out[base + t] = tile[127 - t];
  }
}

int main(int argc, char** argv) {
  const int value = argc > 1 ? atoi(argv[1]) : 512;
  if (value < 1 || value > 1000000) return 0;
  float *in, *out;
  cudaMalloc(&in, 1 << 24);
  cudaMalloc(&out, 1 << 24);
  cudaMemset(in, 0x3f, 1 << 24);
  mirror<<<1, 128>>>(in, out, value);
  return cudaDeviceSynchronize();
}
