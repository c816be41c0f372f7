// A ring of two slots between two warps, with phases told apart by parity. The consumer frees a slot before reading it.
#include "ptx.cuh"
#include "sample.cuh"

constexpr int kSlots = 2;
constexpr int kLaps = 2;
constexpr int kTiles = kSlots * kLaps;

__global__ void relay(const int* in, int* out) {
  __shared__ int ring[kSlots][32];
  __shared__ ptx::Mbarrier full[kSlots], empty[kSlots];
  const int lane = threadIdx.x % 32;
  if (threadIdx.x < kSlots) {
    ptx::mbarrier_init(&full[lane], 32);
    ptx::mbarrier_init(&empty[lane], 32);
  }
  __syncthreads();
  for (int tile = 0; tile < kTiles; ++tile) {
    const int slot = tile % kSlots, parity = tile / kSlots % 2;
    if (threadIdx.x < 32) {
      // On a fresh barrier a wait for parity 1 passes at once, which lets the first lap through.
      ptx::mbarrier_wait(&empty[slot], parity ^ 1);
      ring[slot][lane] = in[tile * 32 + lane]; // expect: smem-missing-barrier
      ptx::mbarrier_arrive(&full[slot]);
    } else {
      ptx::mbarrier_wait(&full[slot], parity);
#ifndef MENDED
      ptx::mbarrier_arrive(&empty[slot]);
#endif
      sample::lag();
      out[tile * 32 + lane] = ring[slot][31 - lane]; // expect: smem-missing-barrier
#ifdef MENDED
      ptx::mbarrier_arrive(&empty[slot]);
#endif
    }
  }
}

int main() {
  sample::Input<int> in(kTiles * 32);
  sample::Output<int> out(kTiles * 32);
  relay<<<1, 64>>>(in.device, out.device);
  return out.verify([&](int i) { return in[i ^ 31]; });
}
