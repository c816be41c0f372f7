// options: --prove
// Nothing launches these with fixed sizes, so no run covers them.

__global__ void tiles(const float* in, float* out, int n) { // kernel: races=none-proved
  __builtin_assume(blockDim.x <= 256);
  __shared__ float tile[256];
  for (int first = 0; first < n; first += blockDim.x) {
    tile[threadIdx.x] = in[first + threadIdx.x];
    __syncthreads();
    out[first + threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
    __syncthreads();
  }
}

__global__ void block_stride(const float* in, float* out, int n) { // kernel: races=none-proved
  extern __shared__ float row[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) row[i] = in[i];
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = row[n - 1 - i];
}

__global__ void tree_of_any_block(const float* in, float* out) { // kernel: races=none-proved
  extern __shared__ float part[];
  part[threadIdx.x] = in[threadIdx.x];
  for (unsigned gap = blockDim.x / 2; gap > 0; gap /= 2) {
    __syncthreads();
    if (threadIdx.x < gap) part[threadIdx.x] += part[threadIdx.x + gap];
  }
  if (threadIdx.x == 0) *out = part[0];
}

// smemlint: block(64)
__global__ void swapped_buffers(float* out, int steps) { // kernel: races=none-proved
  __shared__ float first[64], second[64];
  float *from = first, *to = second;
  from[threadIdx.x] = out[threadIdx.x];
  for (int step = 0; step < steps; ++step) {
    __syncthreads();
    to[threadIdx.x] = from[threadIdx.x ^ 33];
    float* const old = from;
    from = to;
    to = old;
  }
  out[threadIdx.x] = from[threadIdx.x];
}

// smemlint: block(64)
__global__ void ring_of_three(const float* in, float* out, int steps) { // kernel: races=none-proved
  __shared__ float ring[3][64];
  for (int step = 0, slot = 0; step < steps; ++step, slot = slot == 2 ? 0 : slot + 1) {
    ring[slot][threadIdx.x] = in[step];
    __syncthreads();
    out[threadIdx.x] += ring[slot][63 - threadIdx.x];
  }
}

// smemlint: block(128)
__global__ void rows_by_warps(const float* in, float* out, int rows) { // kernel: races=none-proved
  __shared__ float own[4][32];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  for (int row = warp; row < rows; row += 4) {
    own[warp][lane] = in[row * 32 + lane];
    __syncwarp();
    out[row * 32 + lane] = own[warp][31 - lane];
    __syncwarp();
  }
}
