__global__ void spread() {
  __shared__ int s[64];
  unsigned lane, index;
  asm volatile("mov.u32 %0, %laneid;" : "=r"(lane));
  asm("mul.lo.u32 %0, %1, %2;" : "=r"(index) : "r"(lane) "r"(2));
  s[index] = 1; // expect: warning smem-bank-conflict ways=2
}

void launch() { spread<<<1, 32>>>(); }
