// needs: toolkit
#include <cooperative_groups.h>
#include <cuda/pipeline>

__global__ void roles(const int* in, int* out) {
  __shared__ int s[2][32];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const int t = threadIdx.x;
  auto pipe = cuda::make_pipeline(cooperative_groups::this_thread_block(), &state,
                                  t < 32 ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
  for (int k = 0; k < 5; ++k) {
    if (t < 32) {
      pipe.producer_acquire();
      cuda::memcpy_async(&s[k % 2][t], in + k * 32 + t, sizeof(int), pipe); // expect: error|warning smem-missing-barrier
      pipe.producer_commit();
    } else {
      pipe.consumer_wait();
#ifdef MENDED
      out[t] += s[k % 2][63 - t];
#endif
      pipe.consumer_release();
#ifndef MENDED
      out[t] += s[k % 2][63 - t];
#endif
    }
  }
}

void launch(const int* in, int* out) { roles<<<1, 64>>>(in, out); }
