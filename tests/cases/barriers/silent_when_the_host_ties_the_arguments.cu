#include <cstdlib>
__global__ void attend(const float* q, float* out, int heads, int head_size, int hidden) {
  extern __shared__ float s[];
  float* scores = s + hidden;
  for (int i = threadIdx.x; i < hidden; i += blockDim.x) s[i] = q[i];
  __syncthreads();
  for (int h = threadIdx.x; h < heads; h += blockDim.x) {
    float sum = 0;
    for (int d = 0; d < head_size; ++d) sum += s[h * head_size + d];
    scores[h] = sum;
  }
  __syncthreads();
  for (int i = threadIdx.x; i < hidden; i += blockDim.x) out[i] = scores[i / head_size];
}

// options: --checks=-smem-bank-conflict
int main(int, char** argv) {
  const int hidden = atoi(argv[1]), heads = atoi(argv[2]);
  if (heads < 1 || hidden < heads || hidden > 4096 || hidden % heads != 0) return 1;
  attend<<<1, 64, (hidden + heads) * sizeof(float)>>>(nullptr, nullptr, heads, hidden / heads, hidden);
}
