// All lanes of a producer warp store, but only lane 0 arrives on the barrier object, so the other lanes' stores are not published.
// needs: toolkit
#include <cstdlib>
#include <cuda_runtime.h>
#include <cuda/barrier>
#pragma nv_diag_suppress static_var_with_dynamic_init

constexpr int kConsumers = 64;
constexpr int kTaps = 64;
constexpr int kProducerArrivals = 1;

__global__ void apply_taps(const float *taps_in, const float *signal, float *out) {
  __shared__ float taps[kTaps];
  __shared__ cuda::barrier<cuda::thread_scope_block> ready;
  const int t = threadIdx.x;
  if (t == 0) init(&ready, kProducerArrivals + kConsumers);
  __syncthreads();
  if (t < 32) {
    for (int k = t; k < kTaps; k += 32) taps[k] = taps_in[k]; // note: "writes 'taps"
    if (t == 0) (void)ready.arrive();
  } else {
    ready.arrive_and_wait();
    float acc = 0.0f;
    for (int k = 0; k < kTaps; ++k) acc += taps[k] * signal[t - 32 + k]; // expect: error smem-missing-barrier "missing warp barrier before the arrival"
    out[t - 32] = acc;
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
  float *taps = device_array<float>(kTaps), *signal = device_array<float>(kConsumers + kTaps);
  float *out = device_array<float>(kConsumers);
  apply_taps<<<1, 32 + kConsumers>>>(taps, signal, out);
  cudaDeviceSynchronize();
  return 0;
}
