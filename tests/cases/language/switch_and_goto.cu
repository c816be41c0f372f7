__global__ void roles(int* data) {
  __shared__ int s[96];
  const int t = threadIdx.x;
  switch (t / 32) {
  case 0: s[t] = 1; break;
  case 1: s[t] = 2;
#ifdef MENDED
    break;
#endif
  default: s[64 + t % 32] = t; // expect: error smem-race
  }
  if (t >= 64) goto wait;
  s[t] += data[t];
wait:
  __syncthreads();
  data[t] = s[95 - t];
}

void launch(int* data) { roles<<<1, 96>>>(data); }
