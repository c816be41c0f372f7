// Each thread copies a run of float4s. Runs of 8 all start in bank 0; runs of 5 spread over the banks.
// The two versions move different amounts of data, so their times do not compare the layouts alone.
#include "sample.cuh"

#ifdef MENDED
constexpr int kRun = 5;
#else
constexpr int kRun = 8;
#endif
constexpr int kVectors = 32 * kRun;
constexpr int kBlocks = sample::kSmall ? 2 : 4096;

__device__ void copy_run(float4* to, const float4* from, int length) {
  for (int i = 0; i < length; ++i) to[i] = from[i]; // expect: smem-bank-conflict
}

__global__ void stage_runs(const float4* in, float4* out) {
  __shared__ float4 stage[kVectors];
  const int t = threadIdx.y * 8 + threadIdx.x;
  const int first = blockIdx.x * kVectors;
  copy_run(stage + t * kRun, in + first + t * kRun, kRun);
  __syncthreads();
  for (int i = 0; i < kRun; ++i) out[first + i * 32 + t] = stage[i * 32 + t];
}

int main() {
  sample::Input<float> in(kBlocks * kVectors * 4);
  sample::Output<float> out(kBlocks * kVectors * 4);
  for (sample::Timer timer; timer.again();)
    stage_runs<<<kBlocks, dim3(8, 4)>>>(reinterpret_cast<float4*>(in.device), reinterpret_cast<float4*>(out.device));
  return out.verify([&](int i) { return in[i]; });
}
