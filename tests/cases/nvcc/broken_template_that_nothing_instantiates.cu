template <class T> __device__ void unused(T value) {
  neverDeclared(); // compile-error: "neverDeclared"
}

__global__ void fill() { // kernel: status=analysed
  __shared__ int s[32];
  s[threadIdx.x % 32] = 0;
}
