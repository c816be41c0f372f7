// The launch gives the dynamic shared size in elements, not bytes.
#include "sample.cuh"

constexpr int kThreads = 256;
constexpr int kCount = 2048;

__global__ void reverse(const int* in, int* out, int count) {
  extern __shared__ int stage[];
  for (int i = threadIdx.x; i < count; i += blockDim.x) stage[i] = in[i]; // expect: smem-out-of-bounds
  __syncthreads();
  for (int i = threadIdx.x; i < count; i += blockDim.x) out[i] = stage[count - 1 - i]; // expect: smem-out-of-bounds
}

void launch_reverse(const int* in, int* out, int count) {
#ifdef MENDED
  const int bytes = count * sizeof(int);
#else
  const int bytes = count;
#endif
  reverse<<<1, kThreads, bytes>>>(in, out, count);
}

int main() {
  sample::Input<int> in(kCount);
  sample::Output<int> out(kCount);
  launch_reverse(in.device, out.device, kCount);
  return out.verify([&](int i) { return in[kCount - 1 - i]; });
}
