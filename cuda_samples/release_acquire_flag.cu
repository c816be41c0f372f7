// Two threads pass messages through a mailbox. Relaxed flags say whose turn it is, but do not order the message.
#include "sample.cuh"
#include <cuda/atomic>

#ifdef MENDED
constexpr auto kPublish = cuda::memory_order_release, kObserve = cuda::memory_order_acquire;
#else
constexpr auto kPublish = cuda::memory_order_relaxed, kObserve = cuda::memory_order_relaxed;
#endif
constexpr int kMessages = 4;

using Flag = cuda::atomic_ref<int, cuda::thread_scope_block>;

// Traps in the end, so that the GPU cannot hang.
__device__ void spin_until(Flag flag, int value) {
#pragma unroll 1
  for (int attempt = 0; flag.load(kObserve) < value; ++attempt)
    if (attempt == 1 << 20) __trap();
}

__global__ void relay(const int* in, int* out) {
  __shared__ int mailbox, sent, taken;
  if (threadIdx.x == 0) sent = taken = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int i = 0; i < kMessages; ++i) {
      spin_until(Flag(taken), i);
      mailbox = in[i]; // expect: smem-missing-barrier
      Flag(sent).store(i + 1, kPublish);
    }
  } else if (threadIdx.x == 32) {
    for (int i = 0; i < kMessages; ++i) {
      spin_until(Flag(sent), i + 1);
      out[i] = mailbox; // expect: smem-missing-barrier
      Flag(taken).store(i + 1, kPublish);
    }
  }
}

int main() {
  sample::Input<int> in(kMessages, [](int i) { return 10 + i; });
  sample::Output<int> out(kMessages);
  relay<<<1, 64>>>(in.device, out.device);
  return out.verify([&](int i) { return in[i]; });
}
