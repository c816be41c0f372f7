__global__ void ping_pong(const int* in, int* out) {
  __shared__ int a[64], b[32];
  int* mine = threadIdx.x < 32 ? a : b;
#ifdef MENDED
  mine[threadIdx.x % 32] = in[threadIdx.x];
#else
  mine[threadIdx.x] = in[threadIdx.x]; // expect: error smem-out-of-bounds "'b["
#endif
}

void launch(const int* in, int* out) { ping_pong<<<1, 64>>>(in, out); }
