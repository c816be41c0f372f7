// The textbook shared-memory patterns. Each kernel is launched once, with one block.
// The figures are Nsight Compute's, on an H200.
// options: --checks=-smem-bank-conflict
#include <cuda_runtime.h>

__global__ void one_warp_stages(const float* in, float* out) {
  __shared__ float stage[1024];
  if (threadIdx.x < warpSize)
    for (int i = threadIdx.x; i < 1024; i += warpSize) stage[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = stage[1023 - threadIdx.x];
}

__global__ void bytes_share_a_word(const char* in, char* out) {
  __shared__ char flags[10];
  if (threadIdx.x < 10) flags[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = flags[threadIdx.x % 10];
}

template <int Stride> __global__ void lane_stride(const int* in, int* out) {
  __shared__ int slots[32 * Stride];
  int lane = threadIdx.x % 32;
  slots[lane * Stride] = in[lane];
  __syncthreads();
  out[lane] = slots[(31 - lane) * Stride];
}

__device__ inline void copy_run(const float4* from, float4* to, unsigned count) {
  unsigned first = (threadIdx.y * blockDim.x + threadIdx.x) * count;
  for (int i = 0; i < count; ++i) to[first + i] = from[first + i];
}

template <int Count> __global__ void float4_runs(const float4* in, float4* out) {
  __shared__ float4 stage[32 * Count];
  copy_run(in, stage, Count);
  __syncthreads();
  unsigned t = threadIdx.y * blockDim.x + threadIdx.x;
  out[t] = stage[t];
}

__global__ void tile16_x_first(const int* in, int* out) {
  __shared__ int tile[16][16];
  int at = threadIdx.y * 16 + threadIdx.x;
  tile[threadIdx.x][threadIdx.y] = in[at];
  __syncthreads();
  out[at] = tile[threadIdx.x][threadIdx.y];
}

__global__ void tile16_y_first(const int* in, int* out) {
  __shared__ int tile[16][16];
  int at = threadIdx.y * 16 + threadIdx.x;
  tile[threadIdx.y][threadIdx.x] = in[at];
  __syncthreads();
  out[at] = tile[threadIdx.y][threadIdx.x];
}

template <class T, int Pad> __global__ void transpose(const T* in, T* out, int width) {
  __shared__ T tile[32][32 + Pad];
  for (int r = 0; r < 32; r += 8) tile[threadIdx.y + r][threadIdx.x] = in[(threadIdx.y + r) * width + threadIdx.x];
  __syncthreads();
  for (int r = 0; r < 32; r += 8)
    out[(threadIdx.y + r) * width + threadIdx.x] = tile[threadIdx.x][threadIdx.y + r];
}

__global__ void transpose_xor(const float* in, float* out, int width) {
  __shared__ float tile[32][32];
  for (int r = threadIdx.y; r < 32; r += blockDim.y) tile[r][threadIdx.x ^ r] = in[r * width + threadIdx.x];
  __syncthreads();
  for (int r = threadIdx.y; r < 32; r += blockDim.y) out[r * width + threadIdx.x] = tile[threadIdx.x][r ^ threadIdx.x];
}

__global__ void sum_interleaved(const int* in, int* out) {
  extern __shared__ int part[];
  part[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    unsigned at = 2 * step * threadIdx.x;
    if (at < blockDim.x) part[at] += part[at + step];
    __syncthreads();
  }
  if (threadIdx.x == 0) *out = part[0];
}

__global__ void sum_sequential(const int* in, int* out) {
  extern __shared__ int part[];
  part[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  for (unsigned step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) part[threadIdx.x] += part[threadIdx.x + step];
    __syncthreads();
  }
  if (threadIdx.x == 0) *out = part[0];
}

int main() {
  void *in, *out;
  cudaMalloc(&in, 1 << 20);
  cudaMalloc(&out, 1 << 20);
  cudaMemset(in, 1, 1 << 20);
  one_warp_stages<<<1, 96>>>((float*)in, (float*)out); // kernel: block=[96,1,1] wavefronts=35 ideal_wavefronts=35
  bytes_share_a_word<<<1, 32>>>((char*)in, (char*)out); // kernel: block=[32,1,1] wavefronts=2 ideal_wavefronts=2
  lane_stride<1><<<1, 32>>>((int*)in, (int*)out); // kernel: block=[32,1,1] wavefronts=2 ideal_wavefronts=2
  lane_stride<2><<<1, 32>>>((int*)in, (int*)out); // kernel: block=[32,1,1] wavefronts=4 ideal_wavefronts=2
  lane_stride<3><<<1, 32>>>((int*)in, (int*)out); // kernel: block=[32,1,1] wavefronts=2 ideal_wavefronts=2
  lane_stride<32><<<1, 32>>>((int*)in, (int*)out); // kernel: block=[32,1,1] wavefronts=64 ideal_wavefronts=2
  float4_runs<8><<<1, dim3(8, 4)>>>((float4*)in, (float4*)out); // kernel: block=[8,4,1] wavefronts=260 ideal_wavefronts=36
  float4_runs<5><<<1, dim3(8, 4)>>>((float4*)in, (float4*)out); // kernel: block=[8,4,1] wavefronts=24 ideal_wavefronts=24
  float4_runs<1><<<1, dim3(8, 4)>>>((float4*)in, (float4*)out); // kernel: block=[8,4,1] wavefronts=8 ideal_wavefronts=8
  dim3 square(16, 16), wide(32, 8);
  tile16_x_first<<<1, square>>>((int*)in, (int*)out); // kernel: block=[16,16,1] wavefronts=128 ideal_wavefronts=16
  tile16_y_first<<<1, square>>>((int*)in, (int*)out); // kernel: block=[16,16,1] wavefronts=16 ideal_wavefronts=16
  transpose<float, 0><<<1, wide>>>((float*)in, (float*)out, 32); // kernel: block=[32,8,1] wavefronts=1056 ideal_wavefronts=64
  transpose<float, 1><<<1, wide>>>((float*)in, (float*)out, 32); // kernel: block=[32,8,1] wavefronts=64 ideal_wavefronts=64
  transpose<double, 0><<<1, wide>>>((double*)in, (double*)out, 32); // kernel: block=[32,8,1] wavefronts=1088 ideal_wavefronts=128
  transpose<double, 1><<<1, wide>>>((double*)in, (double*)out, 32); // kernel: block=[32,8,1] wavefronts=128 ideal_wavefronts=128
  transpose<short, 0><<<1, wide>>>((short*)in, (short*)out, 32); // kernel: block=[32,8,1] wavefronts=544 ideal_wavefronts=64
  transpose<short, 2><<<1, wide>>>((short*)in, (short*)out, 32); // kernel: block=[32,8,1] wavefronts=64 ideal_wavefronts=64
  transpose_xor<<<1, wide>>>((float*)in, (float*)out, 32); // kernel: block=[32,8,1] wavefronts=64 ideal_wavefronts=64
  sum_interleaved<<<1, 256, 256 * sizeof(int)>>>((int*)in, (int*)out); // kernel: block=[256,1,1] wavefronts=150 ideal_wavefronts=45
  sum_sequential<<<1, 256, 256 * sizeof(int)>>>((int*)in, (int*)out); // kernel: block=[256,1,1] wavefronts=45 ideal_wavefronts=45
  return cudaDeviceSynchronize();
}
