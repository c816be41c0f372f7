__device__ unsigned swizzled(unsigned address) { return address ^ (address >> 7 & 7) << 4; }

__global__ void tile(const uint4* in, unsigned* out) {
  extern __shared__ char pool[];
  const unsigned base = (__cvta_generic_to_shared(pool) + 1023) / 1024 * 1024, t = threadIdx.x;
  const uint4 v = in[t];
  asm volatile("st.shared.v4.b32 [%0], {%1, %2, %3, %4};" ::"r"(swizzled(base + 16 * t)), "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w));
#ifdef MENDED
  __syncthreads();
#endif
  unsigned r;
  // expect: error smem-missing-barrier
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(r) : "r"(swizzled(base + t % 8 * 128)));
  out[t] = r;
}

void launch(const uint4* in, unsigned* out) { tile<<<1, 64, 2048>>>(in, out); }
