// One lane arrives for its whole warp, which does not publish the other lanes' stores.
#include "sample.cuh"
#include <cuda/barrier>

#pragma nv_diag_suppress static_var_with_dynamic_init

#ifdef MENDED
constexpr int kArrivingLanes = 32;
#else
constexpr int kArrivingLanes = 1;
#endif
constexpr int kConsumers = 32;

__global__ void hand_over(const int* in, int* out) {
  __shared__ int stage[32];
  __shared__ cuda::barrier<cuda::thread_scope_block> ready;
  const int lane = threadIdx.x % 32;
  if (threadIdx.x == 0) init(&ready, kArrivingLanes + kConsumers);
  __syncthreads(); // keep: the library's waits have no time-out
  if (threadIdx.x < 32) {
    stage[lane] = in[lane]; // expect: smem-missing-barrier
    if (lane < kArrivingLanes) (void)ready.arrive();
  } else {
    ready.arrive_and_wait();
    out[lane] = stage[31 - lane]; // expect: smem-missing-barrier
  }
}

int main() {
  sample::Input<int> in(32);
  sample::Output<int> out(32);
  hand_over<<<1, 32 + kConsumers>>>(in.device, out.device);
  return out.verify([&](int lane) { return in[31 - lane]; });
}
