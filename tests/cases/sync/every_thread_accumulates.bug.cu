// Every thread adds a block-wide value to one shared accumulator with a plain read-modify-write.
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int kThreads = 128;

__global__ void share_above(const float *in, float *out, int chunks, float limit) {
  __shared__ float tally;
  const int t = threadIdx.x;
  if (t == 0) tally = 0.0f;
  __syncthreads();
  for (int c = 0; c < chunks; ++c) {
    const int above = __syncthreads_count(in[c * kThreads + t] > limit);
    tally += above; // expect: error smem-race "race on 'tally'"
  }
  __syncthreads();
  out[t] = in[t] * tally;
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
  const int chunks = 4;
  float *in = device_array<float>(chunks * kThreads), *out = device_array<float>(kThreads);
  share_above<<<1, kThreads>>>(in, out, chunks, 40.0f);
  cudaDeviceSynchronize();
  return 0;
}
