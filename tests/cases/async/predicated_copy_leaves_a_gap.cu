__global__ void stage(const int* in, int* out) {
  __shared__ int s[32];
  const unsigned at = __cvta_generic_to_shared(&s[threadIdx.x]);
  asm volatile("{ .reg .pred p; setp.ge.u32 p, %2, 20;"
#ifdef MENDED
               "cp.async.ca.shared.global [%0], [%1], 4, p;"
#else
               "@!p cp.async.ca.shared.global [%0], [%1], 4;"
#endif
               "cp.async.wait_all; }" ::"r"(at), "l"(in + threadIdx.x), "r"(threadIdx.x));
  out[threadIdx.x] = s[threadIdx.x]; // expect: error smem-uninitialized-read
}

void launch(const int* in, int* out) { stage<<<1, 32>>>(in, out); }
