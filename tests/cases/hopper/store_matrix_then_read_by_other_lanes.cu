__global__ void unpack(const unsigned* in, uint4* out) {
  __shared__ uint4 s[32];
  const unsigned v = in[threadIdx.x], at = __cvta_generic_to_shared(&s[threadIdx.x]);
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %1, %1, %1};" ::"r"(at), "r"(v) : "memory");
#ifdef MENDED
  __syncwarp();
#endif
  out[threadIdx.x] = s[31 - threadIdx.x]; // expect: error smem-missing-barrier "warp barrier"
}

void launch(const unsigned* in, uint4* out) { unpack<<<1, 32>>>(in, out); }
