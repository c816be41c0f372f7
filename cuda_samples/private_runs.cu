// Each thread scales a run of its own, so the lanes of one access lie a run apart. The mended version interleaves them.
#include "sample.cuh"

constexpr int kBlocks = sample::kSmall ? 2 : 16384;
constexpr int kThreads = 256;
constexpr int kRun = 3;

__global__ void scale(const double* in, double* out) {
  const int first = blockIdx.x * kThreads * kRun;
  for (int i = 0; i < kRun; ++i) {
#ifdef MENDED
    const int at = first + i * kThreads + threadIdx.x;
#else
    const int at = first + threadIdx.x * kRun + i;
#endif
    const double value = in[at]; // expect: gmem-uncoalesced
    out[at] = 2 * value;
  }
}

int main() {
  sample::Input<double> in(kBlocks * kThreads * kRun);
  sample::Output<double> out(kBlocks * kThreads * kRun);
  for (sample::Timer timer; timer.again();) scale<<<kBlocks, kThreads>>>(in.device, out.device);
  return out.verify([&](int i) { return 2 * in[i]; });
}
