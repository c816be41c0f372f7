// options: --prove
#include <cstdlib>

__global__ void guarded(float* out, int pitch) {
  __shared__ float rows[8 * 64];
  rows[threadIdx.y * pitch + threadIdx.x] = 1;
  __syncthreads();
  *out = rows[0];
}

int main(int, char** words) {
  const int pitch = atoi(words[1]);
  if (pitch < 32 || pitch > 64) return 1;
  guarded<<<1, dim3(32, 8)>>>(nullptr, pitch); // kernel: races=none-proved
}
