// Two threads pass messages through a mailbox. With relaxed flags, ptxas may store a message after its flag.
#include "ptx.cuh"
#include "sample.cuh"

#ifdef MENDED
#define PUBLISH "st.release.cta.shared.b32"
#define OBSERVE "ld.acquire.cta.shared.b32"
#else
#define PUBLISH "st.relaxed.cta.shared.b32"
#define OBSERVE "ld.relaxed.cta.shared.b32"
#endif
constexpr int kMessages = 4;

// Traps in the end, so that the GPU cannot hang.
__device__ void spin_until(const int& flag, int value) {
#pragma unroll 1
  for (int attempt = 0; attempt < 1 << 20; ++attempt) {
    int seen;
    asm volatile(OBSERVE " %0, [%1];" : "=r"(seen) : "r"(ptx::address(&flag)) : "memory");
    if (seen >= value) return;
  }
  __trap();
}

__device__ void publish(int& flag, int value) {
  asm volatile(PUBLISH " [%0], %1;" ::"r"(ptx::address(&flag)), "r"(value) : "memory");
}

__global__ void relay(const int* in, int* out) {
  __shared__ int sent, taken, mailbox;
  if (threadIdx.x == 0) sent = taken = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int i = 0; i < kMessages; ++i) {
      spin_until(taken, i);
      mailbox = in[i]; // expect: smem-missing-barrier
      publish(sent, i + 1);
    }
  } else if (threadIdx.x == 32) {
    for (int i = 0; i < kMessages; ++i) {
      spin_until(sent, i + 1);
      out[i] = mailbox; // expect: smem-missing-barrier
      publish(taken, i + 1);
    }
  }
}

int main() {
  sample::Input<int> in(kMessages, [](int i) { return 10 + i; });
  sample::Output<int> out(kMessages);
  relay<<<1, 64>>>(in.device, out.device);
  return out.verify([&](int i) { return in[i]; });
}
