// A three-stage asynchronous copy ring waits with one group too many left pending, so the current stage may not have arrived.
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int kThreads = 64;

__device__ __forceinline__ void start_copy(float *dst, const float *src) {
  const unsigned to = static_cast<unsigned>(__cvta_generic_to_shared(dst));
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"(src) : "memory"); // note: "asynchronously writes 'ring"
}
__device__ __forceinline__ void close_group() { asm volatile("cp.async.commit_group;" ::: "memory"); }
template <int Pending> __device__ __forceinline__ void drain_to() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
}

template <int Depth> __global__ void mirrored_sum(const float *in, float *out, int chunks) {
  __shared__ float ring[Depth][kThreads];
  const int t = threadIdx.x;
  for (int s = 0; s < Depth - 1; ++s) {
    if (s < chunks) start_copy(&ring[s][t], in + s * kThreads + t);
    close_group();
  }
  float acc = 0.0f;
  for (int k = 0; k < chunks; ++k) {
    drain_to<Depth - 1>();
    __syncthreads();
    const int ahead = k + Depth - 1;
    if (ahead < chunks) start_copy(&ring[ahead % Depth][t], in + ahead * kThreads + t);
    close_group();
    acc += ring[k % Depth][kThreads - 1 - t]; // expect: warning smem-missing-barrier "missing wait for the copy"
  }
  drain_to<0>();
  out[t] = acc;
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
  const int chunks = argc > 1 ? atoi(argv[1]) : 7;
  if (chunks < 1 || chunks > 1000) return 0;
  float *in = device_array<float>(chunks * kThreads), *out = device_array<float>(kThreads);
  mirrored_sum<3><<<1, kThreads>>>(in, out, chunks);
  cudaDeviceSynchronize();
  return 0;
}
