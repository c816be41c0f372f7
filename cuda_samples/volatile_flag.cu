// Two threads pass messages through a mailbox. Volatile flags order the message only with a fence on each side.
#include "sample.cuh"

constexpr int kMessages = 4;

// Traps in the end, so that the GPU cannot hang.
__device__ void spin_until(const volatile int& flag, int value) {
#pragma unroll 1
  for (int attempt = 0; flag < value; ++attempt)
    if (attempt == 1 << 20) __trap();
#ifdef MENDED
  __threadfence_block();
#endif
}

__device__ void publish(volatile int& flag, int value) {
#ifdef MENDED
  __threadfence_block();
#endif
  flag = value;
}

__global__ void relay(const int* in, int* out) {
  __shared__ int mailbox;
  __shared__ volatile int sent, taken;
  if (threadIdx.x == 0) {
    sent = 0;
    taken = 0;
  }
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
