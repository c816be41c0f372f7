// Two warp exchanges share their temporary storage with no warp barrier in between.
#include "sample.cuh"
#include <cub/warp/warp_exchange.cuh>

constexpr int kItems = 3;
constexpr int kRow = 32 * kItems;

__global__ void copy_two_rows(const int* in, int* out) {
  using Exchange = cub::WarpExchange<int, kItems, 32>;
  __shared__ Exchange::TempStorage storage;
  const int lane = threadIdx.x;
  int first[kItems], second[kItems];
  for (int i = 0; i < kItems; ++i) {
    first[i] = in[lane * kItems + i];
    second[i] = in[kRow + lane * kItems + i];
  }
  Exchange(storage).BlockedToStriped(first, first); // expect: smem-missing-barrier
#ifdef MENDED
  __syncwarp();
#endif
  Exchange(storage).BlockedToStriped(second, second); // expect: smem-missing-barrier
  for (int i = 0; i < kItems; ++i) {
    out[i * 32 + lane] = first[i];
    out[kRow + i * 32 + lane] = second[i];
  }
}

int main() {
  sample::Input<int> in(2 * kRow);
  sample::Output<int> out(2 * kRow);
  copy_two_rows<<<1, 32>>>(in.device, out.device);
  return out.verify([&](int i) { return in[i]; });
}
