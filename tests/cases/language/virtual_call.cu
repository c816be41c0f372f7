struct Step {
  __device__ virtual void apply(int* s) const = 0;
};
struct Own : Step {
  __device__ void apply(int* s) const override { s[threadIdx.x] = 1; }
};

__global__ void dispatch(int* out) {
  __shared__ int s[64];
  const Own own;
  static_cast<const Step&>(own).apply(s);
#ifdef MENDED
  __syncthreads();
#endif
  out[threadIdx.x] = s[63 - threadIdx.x]; // expect: error smem-missing-barrier
}

void launch(int* out) { dispatch<<<1, 64>>>(out); }
