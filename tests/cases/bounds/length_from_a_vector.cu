#include <vector>
__global__ void taps(const float* in, int count) {
  extern __shared__ float s[];
  for (int i = threadIdx.x; i < count; i += blockDim.x) s[i] = in[i]; // expect: warning smem-out-of-bounds
}

void launch(const std::vector<float>& weights, const float* in) {
#ifdef MENDED
  taps<<<1, 64, weights.size() * sizeof(float)>>>(in, weights.size());
#else
  taps<<<1, 64, weights.size()>>>(in, weights.size());
#endif
}
