// No sample has these values, as none of them is written in the kernel.

// smemlint: block(64)
__global__ void two_arguments(float* out, int a, int b) {
  __shared__ float s[64];
  s[threadIdx.x] = 1;
  if (a * 3 + 5 == 44 && b - a == 700)
    // note: "to repeat it: --kernel two_arguments --arg a=13 --arg b=713"
    out[threadIdx.x] = s[63 - threadIdx.x]; // expect: warning smem-missing-barrier
}

// smemlint: block(64)
__global__ void middle_block(float* out) {
  __shared__ float s[64];
  s[threadIdx.x] = 1;
  // note: "--grid 38 --block-index 37"
  if (blockIdx.x % 100 == 37) out[threadIdx.x] = s[63 - threadIdx.x]; // expect: warning smem-missing-barrier
}

// smemlint: block(64)
__global__ void late_round(float* out, int rounds) {
  __shared__ float s[64];
  for (int round = 0; round < rounds; ++round) {
    // note: "--arg rounds=1002"
    s[threadIdx.x] = round; // expect: warning smem-missing-barrier
    __syncthreads();
    out[threadIdx.x] += s[63 - threadIdx.x];
    if (round != 1000) __syncthreads();
  }
}

// smemlint: block(64)
__global__ void barrier_skipped_for_one_combination(float* out, int mode) {
  __shared__ float s[64];
  s[threadIdx.x] = 1;
  if ((mode & 0x50) != 0x10) __syncthreads();
  // note: "--arg mode=20"
  if (mode & 4) out[threadIdx.x] = s[63 - threadIdx.x]; // expect: warning smem-missing-barrier
}
