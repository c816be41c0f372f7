// smemlint: block(64)
__global__ void reverse(int* out) { // kernel: status=partial
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  out[threadIdx.x] = s[63 - threadIdx.x];
  asm volatile("frob.shared;"); // expect: warning smem-incomplete
}
