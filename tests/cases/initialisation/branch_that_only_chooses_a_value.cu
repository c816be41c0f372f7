__device__ float rounded(float value) {
  if (isfinite(value)) value += 0.5f;
  return value;
}

// smemlint: block(32)
__global__ void reads_ahead(float* out) {
  __shared__ float s[2][32];
  s[0][threadIdx.x] = 1;
  float next = 0;
  for (int row = 0; row < 2; ++row) {
    out[row] = next;
    next = rounded(s[row][threadIdx.x]);
  }
}

// smemlint: block(32)
__global__ void choice_is_stored(float* out) {
  __shared__ float s[32];
  float sign = 1;
  if (s[threadIdx.x] < 0) sign = -1; // expect: error smem-uninitialized-read
  out[threadIdx.x] = sign;
}
