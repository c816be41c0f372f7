// needs: toolkit
#include <cuda_awbarrier_primitives.h>

__global__ void reverse(int* data) {
  __shared__ int s[64];
  __shared__ __mbarrier_t bar;
  if (threadIdx.x == 0) __mbarrier_init(&bar, 64);
  __syncthreads();
  s[threadIdx.x] = data[threadIdx.x];
  const __mbarrier_token_t token = __mbarrier_arrive(&bar);
#ifdef MENDED
  while (!__mbarrier_test_wait(&bar, token)) {}
#else
  (void)__mbarrier_test_wait(&bar, token);
#endif
  data[threadIdx.x] = s[63 - threadIdx.x]; // expect: error|warning smem-missing-barrier
}

void launch(int* data) { reverse<<<1, 64>>>(data); }
