// Fills every multiprocessor's shared memory with junk, so that an uninitialised read cannot pass as zero.
#pragma once

namespace sample {

__global__ void poison_shared_memory() {
  constexpr int kWords = 48 * 1024 / sizeof(int);
  __shared__ volatile int words[kWords];
  for (int i = threadIdx.x; i < kWords; i += blockDim.x) words[i] = 0x01010101;
}

inline void poison() { poison_shared_memory<<<4096, 256>>>(); }

} // namespace sample
