#include <cstdlib>
constexpr int kMaxRadius = 4;

__global__ void stencil(const float* in, int radius) {
  __shared__ float s[64 + 2 * kMaxRadius];
  s[threadIdx.x + radius] = in[threadIdx.x];
  if (threadIdx.x < radius) s[threadIdx.x] = s[threadIdx.x + 64 + radius] = 0; // expect: warning smem-out-of-bounds
}

static bool supported(int radius) {
#ifdef MENDED
  return radius >= 0 && radius <= kMaxRadius;
#else
  return radius >= 0 && radius <= 2 * kMaxRadius;
#endif
}

int main(int, char** argv) {
  const int radius = atoi(argv[1]);
  if (supported(radius)) stencil<<<1, 64>>>(nullptr, radius);
}
