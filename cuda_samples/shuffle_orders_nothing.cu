// A shuffle makes lanes meet, but orders no memory access: the compiler may keep a neighbour's old value across it.
#include "sample.cuh"

constexpr int kRounds = 3;

__global__ void mix(const int* in, int* out) {
  __shared__ int cells[33];
  const int lane = threadIdx.x;
  int value = in[lane];
  if (lane == 31) cells[32] = 0;
  for (int round = 0; round < kRounds; ++round) {
    cells[lane] = value; // expect: smem-missing-barrier
    value = __shfl_xor_sync(0xffffffff, value, 1);
#ifdef MENDED
    __syncwarp();
#endif
    value += cells[lane + 1]; // expect: smem-missing-barrier
    value = __shfl_xor_sync(0xffffffff, value, 2);
#ifdef MENDED
    __syncwarp();
#endif
  }
  out[lane] = value;
}

int mixed(const sample::Input<int>& in, int lane, int rounds) {
  if (lane == 32) return 0;
  if (rounds == 0) return in[lane];
  return mixed(in, lane ^ 3, rounds - 1) + mixed(in, (lane ^ 2) + 1, rounds - 1);
}

int main() {
  sample::Input<int> in(32);
  sample::Output<int> out(32);
  mix<<<1, 32>>>(in.device, out.device);
  return out.verify([&](int lane) { return mixed(in, lane, kRounds); });
}
