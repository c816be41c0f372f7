#ifdef MENDED
constexpr int kThreads = 32;
#else
constexpr int kThreads = 256;
#endif

__global__ void slots(int* out) {
  __shared__ int s[32];
  s[threadIdx.x % 32] = threadIdx.x / 32; // expect: error smem-race "thread 0 and thread 32 both write 's[0]'"
  out[threadIdx.x] = s[threadIdx.x % 32]; // expect: error smem-missing-barrier
}

void launch(int* out) { slots<<<1, kThreads>>>(out); }
