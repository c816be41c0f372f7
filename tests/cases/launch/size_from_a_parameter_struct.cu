#include <algorithm>
#include <cstdlib>
struct Params { const float* in; int rows, cols; };

__global__ void stage(Params p) {
  extern __shared__ float s[];
  for (int i = threadIdx.x; i < p.rows * p.cols; i += blockDim.x) s[i] = p.in[i]; // expect: warning smem-out-of-bounds
}

int main(int, char** argv) {
  Params p{};
  p.rows = std::min(std::max(atoi(argv[1]), 1), 16);
  p.cols = std::clamp(atoi(argv[2]), 1, 64);
#ifdef MENDED
  stage<<<1, 64, sizeof(float) * p.rows * p.cols>>>(p);
#else
  stage<<<1, 64, sizeof(float) * p.cols * p.cols>>>(p);
#endif
}
