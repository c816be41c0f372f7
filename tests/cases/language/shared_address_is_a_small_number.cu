// Code packs shared addresses into 16 or 18 bits, and takes differences of them.
__global__ void packed(int* data) {
  __shared__ __align__(128) int s[64];
  const unsigned short base = __cvta_generic_to_shared(s);
  asm volatile("st.shared.b32 [%0], %1;" ::"r"(base + 4 * threadIdx.x), "r"(data[threadIdx.x]) : "memory");
#ifdef MENDED
  __syncthreads();
#endif
  data[threadIdx.x] = s[63 - threadIdx.x]; // expect: error smem-missing-barrier
}

void launch(int* data) { packed<<<1, 64>>>(data); }
