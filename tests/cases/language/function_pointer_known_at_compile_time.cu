__device__ void own(int* s) { s[threadIdx.x] = threadIdx.x; }
__device__ void halved(int* s) { s[threadIdx.x / 2] = threadIdx.x; } // expect: error smem-race
__device__ void apply(void (*step)(int*), int* s) { step(s); }

__global__ void indirect() {
  __shared__ int s[64];
#ifdef MENDED
  apply(own, s);
#else
  apply(halved, s);
#endif
}

void launch() { indirect<<<1, 64>>>(); }
