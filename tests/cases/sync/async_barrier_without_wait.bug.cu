// One row of threads copies asynchronously and the block takes a barrier without a wait; the other rows' later waits cover only their own copies.
#include <cstdlib>
#include <cuda_runtime.h>
#include <cuda_pipeline.h>

constexpr int kCols = 32;
constexpr int kRowsAtOnce = 4;

__global__ void apply_gains(const float *gains, const float *in, float *out, int rows) {
  __shared__ float gain[kCols];
  __shared__ float staged[kRowsAtOnce][kCols];
  const int x = threadIdx.x, y = threadIdx.y;
  if (y == 0) __pipeline_memcpy_async(&gain[x], gains + x, sizeof(float)); // note: "asynchronously writes 'gain"
  __pipeline_commit();
  __syncthreads();
  for (int r = y; r < rows; r += kRowsAtOnce) {
    __pipeline_memcpy_async(&staged[y][x], in + r * kCols + x, sizeof(float));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    const float v = staged[y][x];
    out[r * kCols + x] = v * gain[x]; // expect: error smem-missing-barrier "missing wait for the copy"
  }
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
  const int rows = 8;
  float *gains = device_array<float>(kCols);
  float *in = device_array<float>(rows * kCols), *out = device_array<float>(rows * kCols);
  apply_gains<<<1, dim3(kCols, kRowsAtOnce)>>>(gains, in, out, rows);
  cudaDeviceSynchronize();
  return 0;
}
