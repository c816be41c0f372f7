__global__ void on_shared(int* out) { // kernel: status=partial races=none-found
  __shared__ int s[64];
  const unsigned at = __cvta_generic_to_shared(&s[threadIdx.x]);
  asm volatile("frobnicate.shared.b32 [%0];" ::"r"(at) : "memory"); // expect: warning smem-incomplete "frobnicate"
  out[threadIdx.x] = s[63 - threadIdx.x];
}

__global__ void in_registers(float* out) {
  __shared__ float s[64];
  float v;
  asm("tanh.approx.f32 %0, %1;" : "=f"(v) : "f"(out[threadIdx.x]));
  asm volatile("prefetch.global.L2 [%0];" ::"l"(out));
  s[threadIdx.x] = v;
  __syncthreads();
  out[threadIdx.x] = s[63 - threadIdx.x];
}

void launch(int* a, float* b) {
  on_shared<<<1, 64>>>(a);
  in_registers<<<1, 64>>>(b);
}
