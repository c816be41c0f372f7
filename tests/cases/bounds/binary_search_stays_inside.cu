// options: --checks=-smem-bank-conflict
__global__ void search(const float* edges, const float* in, int* out) {
  __shared__ float s[64];
  s[threadIdx.x] = edges[threadIdx.x];
  __syncthreads();
  int low = 0, high = 64;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (s[middle] < in[threadIdx.x]) low = middle + 1;
    else high = middle;
  }
#ifdef MENDED
  out[threadIdx.x] = low < 64 && s[low] == in[threadIdx.x];
#else
  out[threadIdx.x] = s[low] == in[threadIdx.x]; // expect: warning smem-out-of-bounds "'s[64]'"
#endif
}

void launch(const float* edges, const float* in, int* out) { search<<<1, 64>>>(edges, in, out); }
