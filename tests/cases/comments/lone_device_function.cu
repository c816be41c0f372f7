// smemlint: block(64) shared(scratch[64])
__device__ float mirror(float* scratch, float own) { // kernel: block=[64,1,1] block_from=annotation
  const float before = scratch[threadIdx.x];
  scratch[threadIdx.x] = own + before;
#ifdef MENDED
  __syncthreads();
#endif
  return scratch[63 - threadIdx.x]; // expect: error smem-missing-barrier "'scratch["
}

// smemlint: instantiate(16) block(32)
template <int Size> static __device__ void clear() {
#ifdef MENDED
  __shared__ int s[2 * Size];
#else
  __shared__ int s[Size];
#endif
  s[threadIdx.x] = 0; // expect: error smem-out-of-bounds
}
