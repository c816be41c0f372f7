// The launch sizes dynamic shared memory by the storage type, but the kernel stores the wider compute type.
#include <cstdlib>
#include <cuda_runtime.h>
#include <cuda_fp16.h>

constexpr int kThreads = 128;

template <typename T> struct Widened { using type = T; };
template <> struct Widened<__half> { using type = float; };

template <typename T> __global__ void mirror_product(const T *in, T *out, int n) {
  using Wide = typename Widened<T>::type;
  extern __shared__ __align__(8) unsigned char raw[];
  Wide *copy = reinterpret_cast<Wide *>(raw);
  for (int i = threadIdx.x; i < n; i += blockDim.x) copy[i] = static_cast<Wide>(in[i]); // expect: warning smem-out-of-bounds "past the 512 bytes"
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = static_cast<T>(copy[i] * copy[n - 1 - i]); // expect: warning smem-out-of-bounds "past the 512 bytes"
}

template <typename T> static void launch(const T *in, T *out, int n) {
  const size_t bytes = n * sizeof(T);
  mirror_product<T><<<1, kThreads, bytes>>>(in, out, n);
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
  const int n = argc > 1 ? atoi(argv[1]) : 1000;
  if (n < 1 || n > 4096) return 0;
  launch(device_array<float>(n), device_array<float>(n), n);
  launch(device_array<__half>(n), device_array<__half>(n), n);
  cudaDeviceSynchronize();
  return 0;
}
