// Threads whose input marks them as skipped return before a block barrier that the others reach.
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int kThreads = 128;

__global__ void routed_scores(const int *routes, const float *in, float *out, int route_count) {
  __shared__ float score[kThreads];
  const int t = threadIdx.x, i = blockIdx.x * kThreads + t;
  score[t] = 0.0f;
  __syncthreads();
  const int route = routes[i];
  if (route >= route_count) return;
  score[t] = in[i] * route;
  __syncthreads(); // expect: warning smem-divergent-barrier "has left the kernel"
  out[i] = score[t] + score[(t + 1) % kThreads];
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
  int *routes = device_array<int>(2 * kThreads);
  float *in = device_array<float>(2 * kThreads), *out = device_array<float>(2 * kThreads);
  routed_scores<<<2, kThreads>>>(routes, in, out, 80);
  cudaDeviceSynchronize();
  return 0;
}
