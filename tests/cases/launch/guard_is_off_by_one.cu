#include <cstdlib>
__global__ void stage(const int* in, int last) {
  __shared__ int s[300];
  for (int i = threadIdx.x; i <= last; i += blockDim.x) s[i] = in[i]; // expect: warning smem-out-of-bounds "'s[300]'" // note: "300"
}

int main(int, char** argv) {
  const int last = atoi(argv[1]);
#ifdef MENDED
  if (last >= 300) return 1;
#else
  if (last > 300) return 1;
#endif
  stage<<<1, 32>>>(nullptr, last);
}
