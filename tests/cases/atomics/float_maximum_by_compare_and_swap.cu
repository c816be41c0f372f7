// The first, plain load only seeds the loop, which checks it. This is the programming guide's own idiom.
__device__ void atomic_max(float* address, float v) {
  int* word = reinterpret_cast<int*>(address);
  int old = *word, assumed;
  do {
    assumed = old;
    old = atomicCAS(word, assumed, __float_as_int(fmaxf(v, __int_as_float(assumed))));
  } while (old != assumed);
}

__global__ void largest(const float* in, float* out) {
  __shared__ float best;
  if (threadIdx.x == 0) best = 0;
  __syncthreads();
  atomic_max(&best, in[threadIdx.x]);
  __syncthreads();
  *out = best;
}

void launch(const float* in, float* out) { largest<<<1, 64>>>(in, out); }
