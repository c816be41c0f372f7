// Two block reductions in a row share one scratch array; the second overwrites it while the first is still being read.
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int kThreads = 128;

struct Larger {
  __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};
struct Plus {
  __device__ float operator()(float a, float b) const { return a + b; }
};

template <typename Op> __device__ float combine_all(float v, float *per_warp, Op op) {
  for (int d = 16; d > 0; d >>= 1) v = op(v, __shfl_xor_sync(0xffffffffu, v, d));
  if (threadIdx.x % 32 == 0) per_warp[threadIdx.x / 32] = v; // expect: error smem-missing-barrier "missing block barrier"
  __syncthreads();
  float all = per_warp[0]; // note: "reads 'per_warp[0]' here"
  for (int w = 1; w < blockDim.x / 32; ++w) all = op(all, per_warp[w]); // note: "also, "
  return all;
}

__global__ void normalize_rows(const float *in, float *out, int width) {
  __shared__ float per_warp[kThreads / 32];
  const float *row = in + blockIdx.x * width;
  float top = -1e30f;
  for (int c = threadIdx.x; c < width; c += blockDim.x) top = fmaxf(top, row[c]);
  top = combine_all(top, per_warp, Larger());
  float mass = 0.0f;
  for (int c = threadIdx.x; c < width; c += blockDim.x) mass += expf(row[c] - top);
  mass = combine_all(mass, per_warp, Plus());
  for (int c = threadIdx.x; c < width; c += blockDim.x)
    out[blockIdx.x * width + c] = expf(row[c] - top) / mass;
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
  const int width = argc > 1 ? atoi(argv[1]) : 1000;
  if (width < 1 || width > 100000) return 0;
  float *in = device_array<float>(2 * width), *out = device_array<float>(2 * width);
  normalize_rows<<<2, kThreads>>>(in, out, width);
  cudaDeviceSynchronize();
  return 0;
}
