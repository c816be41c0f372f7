__global__ void masked(const unsigned char* in, unsigned* out) {
  __shared__ __align__(4) unsigned char bytes[128];
  for (int i = 0; i < 3; ++i) bytes[4 * threadIdx.x + i] = in[3 * threadIdx.x + i];
  const unsigned pixel = reinterpret_cast<unsigned*>(bytes)[threadIdx.x]; // expect: error smem-uninitialized-read
#ifdef MENDED
  out[threadIdx.x] = pixel & 0xffffff;
#else
  out[threadIdx.x] = pixel;
#endif
}

void launch(const unsigned char* in, unsigned* out) { masked<<<1, 32>>>(in, out); }
