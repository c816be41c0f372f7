// Accesses that the compiler may merge into wider ones, or remove: the source alone misleads here.
// The figures are Nsight Compute's, on an H200.
// options: --checks=-smem-bank-conflict
#include <cuda_runtime.h>

template <int N, class T> __device__ void fill(T* stage, const T* in) {
  for (int i = threadIdx.x; i < N; i += 128) stage[i] = in[i];
  __syncthreads();
}

template <int Run, int Shift> __global__ void read_run(const float* in, float* out) {
  __shared__ float stage[128 * Run + 128];
  fill<128 * Run + 128>(stage, in);
  float sum = 0;
  for (int k = 0; k < Run; ++k) sum += stage[threadIdx.x * Run + k + Shift];
  out[threadIdx.x] = sum;
}

template <int Run> __global__ void write_run(const float* in, float* out) {
  __shared__ float stage[128 * Run];
  for (int k = 0; k < Run; ++k) stage[threadIdx.x * Run + k] = in[k * 128 + threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = stage[threadIdx.x];
}

__global__ void read_run_rolled(const float* in, float* out) {
  __shared__ float stage[512];
  fill<512>(stage, in);
  float sum = 0;
#pragma unroll 1
  for (int k = 0; k < 4; ++k) sum += stage[threadIdx.x * 4 + k];
  out[threadIdx.x] = sum;
}

__global__ void read_run_volatile(const float* in, float* out) {
  __shared__ float stage[512];
  fill<512>(stage, in);
  volatile float* run = stage + threadIdx.x * 4;
  out[threadIdx.x] = run[0] + run[1] + run[2] + run[3];
}

__global__ void read_run_dynamic(const float* in, float* out) {
  extern __shared__ float pool[];
  fill<512>(pool, in);
  const float* run = pool + threadIdx.x * 4;
  out[threadIdx.x] = run[0] + run[1] + run[2] + run[3];
}

__global__ void read_run_with_gap(const float* in, float* out) {
  __shared__ float stage[512];
  fill<512>(stage, in);
  const float* run = stage + threadIdx.x * 4;
  out[threadIdx.x] = run[0] + run[1] + run[3];
}

__global__ void read_run_of_bytes(const unsigned char* in, int* out) {
  __shared__ unsigned char stage[1024];
  fill<1024>(stage, in);
  int sum = 0;
  for (int k = 0; k < 8; ++k) sum += stage[threadIdx.x * 8 + k];
  out[threadIdx.x] = sum;
}

struct Body { float x, y, z, mass; };
template <bool AllFields> __global__ void array_of_structs(const float* in, float* out) {
  __shared__ Body bodies[128];
  fill<512>(&bodies[0].x, in);
  const Body& b = bodies[threadIdx.x];
  out[threadIdx.x] = AllFields ? b.x + b.y + b.z + b.mass : b.mass;
}

__global__ void array_of_float3(const float* in, float* out) {
  __shared__ float3 points[128];
  fill<384>(&points[0].x, in);
  float3 p = points[threadIdx.x];
  out[threadIdx.x] = p.x + p.y + p.z;
}

__global__ void one_field_of_float4(const float* in, float* out) {
  __shared__ float4 points[128];
  fill<512>(&points[0].x, in);
  float4 p = points[threadIdx.x];
  out[threadIdx.x] = p.y;
}

template <int Tile, int Pad> __global__ void tile_product(const float* a, const float* b, float* c) {
  __shared__ float left[Tile][Tile + Pad], right[Tile][Tile + Pad];
  int x = threadIdx.x, y = threadIdx.y;
  left[y][x] = a[y * Tile + x];
  right[y][x] = b[y * Tile + x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < Tile; ++k) sum += left[y][k] * right[k][x];
  c[y * Tile + x] = sum;
}

__global__ void private_scratch(const float* in, float* out) {
  __shared__ float scratch[128][8];
  scratch[threadIdx.x][0] = 0;
  for (int k = 0; k < 4; ++k) scratch[threadIdx.x][0] += in[k * 128 + threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = scratch[127 - threadIdx.x][0];
}

int main() {
  float *in, *out;
  cudaMalloc(&in, 1 << 20);
  cudaMalloc(&out, 1 << 20);
  cudaMemset(in, 1, 1 << 20);
  read_run<2, 0><<<1, 128>>>(in, out); // kernel: block=[128,1,1] wavefronts=20 ideal_wavefronts=20
  read_run<4, 0><<<1, 128>>>(in, out); // kernel: block=[128,1,1] wavefronts=36 ideal_wavefronts=36
  read_run<4, 1><<<1, 128>>>(in, out); // kernel: block=[128,1,1] wavefronts=52 ideal_wavefronts=40
  read_run<6, 0><<<1, 128>>>(in, out); // kernel: block=[128,1,1] wavefronts=52 ideal_wavefronts=52
  read_run<8, 0><<<1, 128>>>(in, out); // kernel: block=[128,1,1] wavefronts=100 ideal_wavefronts=68
  write_run<2><<<1, 128>>>(in, out); // kernel: block=[128,1,1] wavefronts=12 ideal_wavefronts=12
  write_run<4><<<1, 128>>>(in, out); // kernel: block=[128,1,1] wavefronts=20 ideal_wavefronts=20
  write_run<8><<<1, 128>>>(in, out); // kernel: block=[128,1,1] wavefronts=68 ideal_wavefronts=36
  read_run_rolled<<<1, 128>>>(in, out); // kernel: block=[128,1,1] wavefronts=80 ideal_wavefronts=32
  read_run_volatile<<<1, 128>>>(in, out); // kernel: block=[128,1,1] wavefronts=80 ideal_wavefronts=32
  read_run_dynamic<<<1, 128, 2048>>>(in, out); // kernel: block=[128,1,1] wavefronts=32 ideal_wavefronts=32
  read_run_with_gap<<<1, 128>>>(in, out); // kernel: block=[128,1,1] wavefronts=32 ideal_wavefronts=32
  read_run_of_bytes<<<1, 128>>>((unsigned char*)in, (int*)out); // kernel: block=[128,1,1] wavefronts=96 ideal_wavefronts=64
  array_of_structs<true><<<1, 128>>>(in, out); // kernel: block=[128,1,1] wavefronts=32 ideal_wavefronts=32
  array_of_structs<false><<<1, 128>>>(in, out); // kernel: block=[128,1,1] wavefronts=32 ideal_wavefronts=20
  array_of_float3<<<1, 128>>>(in, out); // kernel: block=[128,1,1] wavefronts=24 ideal_wavefronts=24
  one_field_of_float4<<<1, 128>>>(in, out); // kernel: block=[128,1,1] wavefronts=32 ideal_wavefronts=20
  tile_product<16, 0><<<1, dim3(16, 16)>>>(in, in, out); // kernel: block=[16,16,1] wavefronts=208 ideal_wavefronts=208
  tile_product<16, 1><<<1, dim3(16, 16)>>>(in, in, out); // kernel: block=[16,16,1] wavefronts=288 ideal_wavefronts=272
  tile_product<32, 0><<<1, dim3(32, 32)>>>(in, in, out); // kernel: block=[32,32,1] wavefronts=1600 ideal_wavefronts=1600
  private_scratch<<<1, 128>>>(in, out); // kernel: block=[128,1,1] wavefronts=64 ideal_wavefronts=8
  return cudaDeviceSynchronize();
}
