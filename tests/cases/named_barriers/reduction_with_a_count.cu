__global__ void any_of_half(int* data) {
  __shared__ int s[128];
  const int t = threadIdx.x;
  s[t] = data[t];
  if (t >= 64) return;
  int count;
  asm volatile("{ .reg .pred p; setp.lt.s32 p, %1, 5; bar.red.popc.u32 %0, 2, 64, p; }" : "=r"(count) : "r"(t));
#ifdef MENDED
  data[t] = s[58 + count];
#else
  data[t] = s[59 + count]; // expect: error smem-missing-barrier "'s[64]'"
#endif
}

void launch(int* data) { any_of_half<<<1, 128>>>(data); }
