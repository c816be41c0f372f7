// options: --notes
__global__ void flags(const char* in, char* out) {
  __shared__ char a[10];
  a[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = a[9 - threadIdx.x];
}

void launch(const char* in, char* out) { flags<<<1, 10>>>(in, out); } // kernel: wavefronts=2 ideal_wavefronts=2
