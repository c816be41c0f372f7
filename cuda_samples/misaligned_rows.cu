// Padding rows by one float takes them off the 16-byte alignment that a float4 load needs.
#include "sample.cuh"

#ifdef MENDED
constexpr int kPitch = 36;
#else
constexpr int kPitch = 33;
#endif

__global__ void sum_row_heads(const float* in, float* out) {
  __shared__ __align__(16) float tile[32 * kPitch];
  const int lane = threadIdx.x;
  for (int row = 0; row < 32; ++row) tile[row * kPitch + lane] = in[row * 32 + lane];
  __syncthreads();
  const float4 head = *reinterpret_cast<const float4*>(&tile[lane * kPitch]); // expect: smem-misaligned
  out[lane] = head.x + head.y + head.z + head.w;
}

int main() {
  sample::Input<float> in(32 * 32);
  sample::Output<float> out(32);
  sum_row_heads<<<1, 32>>>(in.device, out.device);
  return out.verify([&](int row) { return in.sum(row * 32, 4); });
}
