#include <cstdlib>
__global__ void smooth(float* data, int passes) {
  __shared__ float s[64];
  const int t = threadIdx.x;
  s[t] = data[t];
  for (int pass = 0; pass < passes; ++pass) {
    s[t] *= 0.5f;
    __syncthreads();
  }
  data[t] = s[63 - t]; // expect: warning smem-missing-barrier // note: "passes = 0"
}

int main(int, char** argv) {
  const int passes = atoi(argv[1]);
#ifdef MENDED
  if (passes < 1) return 1;
#else
  if (passes < 0) return 1;
#endif
  smooth<<<1, 64>>>(nullptr, passes);
}
