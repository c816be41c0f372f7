// options: --notes
#include <cstdlib>

__global__ void rows(int pitch) {
  __shared__ int s[8 * 64];
  s[threadIdx.y * pitch + threadIdx.x] = threadIdx.y;
}

int main(int, char** words) {
  const int pitch = atoi(words[1]);
  if (pitch >= 32 && pitch <= 64) rows<<<1, dim3(32, 8)>>>(pitch); // kernel: races=none-found
}
