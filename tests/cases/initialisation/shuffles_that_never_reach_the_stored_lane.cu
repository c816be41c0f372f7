__global__ void block_sum(const float* in, float* out) {
  __shared__ float partial[32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  if (lane == 0) partial[warp] = in[warp];
  __syncthreads();
  if (warp != 0) return;
  float v = partial[lane];
  for (int d = 4; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d);
  if (lane == 0) *out = v;
}

void launch(const float* in, float* out) { block_sum<<<1, 256>>>(in, out); }
