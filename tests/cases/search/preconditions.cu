// options: --notes --prove

// smemlint: block(64)
__global__ void capacity(const float* in, int n) {
  __shared__ float s[200];
  // note: "it cannot happen while n <= 200"
  for (int i = threadIdx.x; i < n; i += 64) s[i] = in[i]; // expect: note smem-out-of-bounds
}

// smemlint: block(32, 4)
__global__ void rows_overlap(int pitch) {
  extern __shared__ float rows[];
  // note: "it cannot happen while pitch >= 32"
  rows[threadIdx.y * pitch + threadIdx.x] = threadIdx.y; // expect: note smem-race
}

__global__ void one_warp_only(float* out) {
  __shared__ float lanes[32];
  // note: "it cannot happen while blockDim.x <= 32"
  lanes[threadIdx.x % 32] = threadIdx.x; // expect: note smem-race
}
