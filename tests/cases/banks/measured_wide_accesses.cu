// Vector accesses, matrix loads and atomics. Each kernel is launched once, with one block.
// The figures are Nsight Compute's, on an H200.
// options: --checks=-smem-bank-conflict
#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include <mma.h>

template <int RowsPerWarp> __global__ void shared_float4(const float4* in, float4* out) {
  __shared__ float4 stage[128];
  stage[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = stage[threadIdx.x / (32 / RowsPerWarp)];
}

template <int Period> __global__ void repeating_double(const double* in, double* out) {
  __shared__ double stage[128];
  stage[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = stage[threadIdx.x % Period];
}

__device__ __forceinline__ uint4 load_fragment(const half* row) {
  uint4 r;
  unsigned address = __cvta_generic_to_shared(row);
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];\n"
               : "=r"(r.x), "=r"(r.y), "=r"(r.z), "=r"(r.w)
               : "r"(address));
  return r;
}

template <int Pad, bool Swizzle> __global__ void fragments(const uint4* in, uint4* out) {
  __shared__ __align__(16) half tile[16][64 + Pad];
  auto chunk = [&](int row, int column) { return &tile[row][(Swizzle ? column ^ (row & 7) : column) * 8]; };
  *reinterpret_cast<uint4*>(chunk(threadIdx.x / 8, threadIdx.x % 8)) = in[threadIdx.x];
  __syncthreads();
  int lane = threadIdx.x & 31, warp = threadIdx.x >> 5;
  out[threadIdx.x] = load_fragment(chunk(lane % 16, warp * 2 + lane / 16));
}

template <int Pad> __global__ void wmma_tile(const half* in, float* out) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) half tile[16][64 + Pad];
  for (int i = threadIdx.x; i < 16 * 64; i += 32) tile[i / 64][i % 64] = in[i];
  __syncthreads();
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, row_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(c, 0.f);
  load_matrix_sync(a, &tile[0][0], 64 + Pad);
  load_matrix_sync(b, &tile[0][16], 64 + Pad);
  mma_sync(c, a, b, c);
  store_matrix_sync(out, c, 16, mem_row_major);
}

template <int Stride> __global__ void lane_counters(const int* in, int* out) {
  __shared__ int counters[32 * Stride];
  if (threadIdx.x < 32) counters[threadIdx.x * Stride] = 0;
  __syncthreads();
  atomicAdd(&counters[threadIdx.x % 32 * Stride], in[threadIdx.x]);
  __syncthreads();
  if (threadIdx.x < 32) out[threadIdx.x] = counters[threadIdx.x * Stride];
}

struct Pitched {
  float* base;
  int pitch;
  __device__ float& operator()(int row, int column) const { return base[row * pitch + column]; }
};

__global__ void pitch_from_the_launch(const float* in, float* out, int pitch) {
  extern __shared__ float pool[];
  auto block = cooperative_groups::this_thread_block();
  auto warp = cooperative_groups::tiled_partition<32>(block);
  Pitched tile{pool, pitch};
  tile(warp.thread_rank(), warp.meta_group_rank()) = in[block.thread_rank()];
  block.sync();
  out[block.thread_rank()] = tile(block.thread_rank() / 8, block.thread_rank() % 8);
}

int main() {
  void *in, *out;
  cudaMalloc(&in, 1 << 20);
  cudaMalloc(&out, 1 << 20);
  cudaMemset(in, 1, 1 << 20);
  shared_float4<1><<<1, 128>>>((float4*)in, (float4*)out); // kernel: block=[128,1,1] wavefronts=24 ideal_wavefronts=24
  shared_float4<16><<<1, 128>>>((float4*)in, (float4*)out); // kernel: block=[128,1,1] wavefronts=24 ideal_wavefronts=24
  shared_float4<32><<<1, 128>>>((float4*)in, (float4*)out); // kernel: block=[128,1,1] wavefronts=32 ideal_wavefronts=32
  repeating_double<2><<<1, 128>>>((double*)in, (double*)out); // kernel: block=[128,1,1] wavefronts=12 ideal_wavefronts=12
  repeating_double<8><<<1, 128>>>((double*)in, (double*)out); // kernel: block=[128,1,1] wavefronts=16 ideal_wavefronts=16
  fragments<0, false><<<1, 128>>>((uint4*)in, (uint4*)out); // kernel: block=[128,1,1] wavefronts=144 ideal_wavefronts=32
  fragments<8, false><<<1, 128>>>((uint4*)in, (uint4*)out); // kernel: block=[128,1,1] wavefronts=32 ideal_wavefronts=32
  fragments<0, true><<<1, 128>>>((uint4*)in, (uint4*)out); // kernel: block=[128,1,1] wavefronts=32 ideal_wavefronts=32
  wmma_tile<0><<<1, 32>>>((half*)in, (float*)out); // kernel: block=[32,1,1] wavefronts=96 ideal_wavefronts=40
  wmma_tile<8><<<1, 32>>>((half*)in, (float*)out); // kernel: block=[32,1,1] wavefronts=40 ideal_wavefronts=40
  lane_counters<1><<<1, 128>>>((int*)in, (int*)out); // kernel: block=[128,1,1] wavefronts=6 ideal_wavefronts=6
  lane_counters<4><<<1, 128>>>((int*)in, (int*)out); // kernel: block=[128,1,1] wavefronts=24 ideal_wavefronts=6
  pitch_from_the_launch<<<1, 256, 32 * 8 * sizeof(float)>>>((float*)in, (float*)out, 8); // kernel: block=[256,1,1] wavefronts=72 ideal_wavefronts=16
  return cudaDeviceSynchronize();
}
