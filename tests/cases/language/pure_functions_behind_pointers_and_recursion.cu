__device__ int twice(int x) { return 2 * x; }
__device__ int (*transform)(int) = twice;
__device__ constexpr int bits(int x) { return x == 1 ? 0 : 1 + bits(x / 2); }

__global__ void fill(const int* in) {
  __shared__ int s[128];
  s[threadIdx.x << (bits(64) - 4)] = transform(in[threadIdx.x]); // expect: warning smem-bank-conflict ways=4
}

void launch(const int* in) { fill<<<1, 32>>>(in); }
