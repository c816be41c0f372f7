__global__ void twice(const int* in, int* out) {
  __shared__ int s[64];
  const auto mirror = [&](int v) {
    s[threadIdx.x] = v; // expect: error smem-missing-barrier
    __syncthreads();
    return s[63 - threadIdx.x];
  };
  const int first = mirror(in[threadIdx.x]); // note: "this call"
#ifdef MENDED
  __syncthreads();
#endif
  out[threadIdx.x] = mirror(first + 1); // note: "this call"
}

void launch(const int* in, int* out) { twice<<<1, 64>>>(in, out); }
