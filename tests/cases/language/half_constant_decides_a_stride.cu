__global__ void spread() {
  __shared__ int s[128];
  float stride;
  asm("cvt.f32.f16 %0, %1;" : "=f"(stride) : "h"(static_cast<unsigned short>(0xC400))); // -4.0
  s[threadIdx.x * static_cast<int>(-stride)] = 1; // expect: warning smem-bank-conflict ways=4
}

void launch() { spread<<<1, 32>>>(); }
