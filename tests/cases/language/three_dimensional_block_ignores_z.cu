__global__ void planes(const int* in) {
  __shared__ int s[2][4][8];
#ifdef MENDED
  s[threadIdx.z][threadIdx.y][threadIdx.x] = threadIdx.z;
#else
  s[0][threadIdx.y][threadIdx.x] = threadIdx.z; // expect: error smem-race "thread (0, 0, 0) and thread (0, 0, 1)"
#endif
}

void launch(const int* in) { planes<<<1, dim3(8, 4, 2)>>>(in); }
