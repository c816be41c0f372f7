#include <cstdlib>
__global__ void sum(const float* in, float* out) {
  __shared__ float s[1024];
  const int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  for (int gap = 1; gap < blockDim.x; gap *= 2) {
    if (t % (2 * gap) == 0) s[t] += s[t + gap]; // expect: warning smem-uninitialized-read
    __syncthreads();
  }
  if (t == 0) *out = s[0];
}

int main(int, char** argv) {
  const int n = atoi(argv[1]);
  if (n < 1 || n > 1024) return 1;
#ifdef MENDED
  if (n & (n - 1)) return 1;
#endif
  sum<<<1, n>>>(nullptr, nullptr);
}
