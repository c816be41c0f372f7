// Lanes of one warp exchange data through shared memory with only shuffles in between, which do not order memory accesses.
#include <cstdlib>
#include <cuda_runtime.h>

__device__ int add_across_lanes(int v) {
  for (int d = 16; d > 0; d >>= 1) v += __shfl_xor_sync(0xffffffffu, v, d);
  return v;
}

__global__ void reverse_with_total(const int *in, int *out, int n) {
  extern __shared__ int list[];
  int mine = 0;
  for (int i = threadIdx.x; i < n; i += 32) {
    const int v = in[i];
    list[i] = v; // note: "writes 'list"
    mine += v;
  }
  const int total = add_across_lanes(mine);
  for (int i = threadIdx.x; i < n; i += 32) out[i] = total - list[n - 1 - i]; // expect: warning smem-missing-barrier "missing warp barrier"
}

template <typename T> static T *device_array(int n) {
  T *host = static_cast<T *>(malloc(n * sizeof(T)));
  for (int i = 0; i < n; ++i) host[i] = static_cast<T>(1 + (i * 37 + 11) % 97);
  T *dev = nullptr;
  cudaMalloc(&dev, n * sizeof(T));
  cudaMemcpy(dev, host, n * sizeof(T), cudaMemcpyHostToDevice);
  free(host);
  return dev;
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 100;
  if (n < 1 || n > 4096) return 0;
  int *in = device_array<int>(n), *out = device_array<int>(n);
  reverse_with_total<<<1, 32, n * sizeof(int)>>>(in, out, n);
  cudaDeviceSynchronize();
  return 0;
}
