// The last warp of a tree reduction guards each step by lane but has no warp barrier between steps.
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int kThreads = 128;

template <typename T> __device__ void block_minimum(T *result, T v) {
  extern __shared__ __align__(8) unsigned char raw[];
  T *cell = reinterpret_cast<T *>(raw);
  const int t = threadIdx.x;
  cell[t] = v;
  __syncthreads();
  int gap = blockDim.x / 2;
  for (; gap >= 32; gap /= 2) {
    if (t < gap) cell[t] = min(cell[t], cell[t + gap]);
    __syncthreads();
  }
  if (t < 32) {
    volatile T *live = cell;
    for (; gap > 0; gap /= 2) {
      if (t < gap) live[t] = min(live[t], live[t + gap]); // expect: error smem-missing-barrier "missing warp barrier"
    }
    if (t == 0) *result = live[0];
  }
}

__global__ void smallest(const double *in, double *out) {
  block_minimum(out + blockIdx.x, in[blockIdx.x * blockDim.x + threadIdx.x]);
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

int main() {
  double *in = device_array<double>(2 * kThreads), *out = device_array<double>(2);
  smallest<<<2, kThreads, kThreads * sizeof(double)>>>(in, out);
  cudaDeviceSynchronize();
  return 0;
}
