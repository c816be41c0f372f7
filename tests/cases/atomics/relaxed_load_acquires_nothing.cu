// needs: toolkit
#include <cuda/atomic>

__global__ void hand_over(int* data) {
  __shared__ int value, word;
  cuda::atomic_ref<int, cuda::thread_scope_block> flag(word);
  if (threadIdx.x == 0) word = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    value = data[0];
    flag.store(1, cuda::memory_order_release);
  } else if (threadIdx.x == 32) {
    while (flag.load(cuda::memory_order_relaxed) == 0) {}
#ifdef MENDED
    cuda::atomic_thread_fence(cuda::memory_order_acquire, cuda::thread_scope_block);
#endif
    data[1] = value; // expect: error|warning smem-missing-barrier "fence"
  }
}

void launch(int* data) { hand_over<<<1, 64>>>(data); }
