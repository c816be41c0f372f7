// How nvcc unrolls loops, and which pointers it gives them.
// The kernels are generated, and the figures are Nsight Compute's, on an H200.
// options: --checks=-smem-bank-conflict
#include <cuda_runtime.h>

struct Body { float x, y, z, mass; };
struct __align__(16) Box { int x, y, w, h; };
struct Ray { float x, y, z, u, v, w; };
struct Cell { float rho, u, v, w, e; };
struct Best { double score; int index; };

__global__ void pointer_beside_counter(const float* __restrict__ in_s0, const float* __restrict__ in_s1, float* __restrict__ out, int n0) {
  __shared__ float s0[8][8];
  __shared__ float s1[16][8];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const unsigned t = threadIdx.y * 16 + threadIdx.x;
  float acc = 0;
#pragma unroll 1
  for (unsigned i = t; i < 64; i = i + 128) {
    s0[i / 8][(i % 8 + i / 8) % 8] = in_s0[i];
  }
#pragma unroll
  for (unsigned i = t; i < 128; i = i + 128) {
    s1[i % 16][i / 16] = in_s1[i];
  }
  __syncthreads();
  for (unsigned k = 0; k < n0; k = k + 1) {
    acc += s0[y][(k + y) % 8] * s1[x][k];
  }
  out[t] = acc;
}

__global__ void inner_loop_from_fixed_address(const float* __restrict__ in_s0, const float* __restrict__ in_s1, float* __restrict__ out, int n1, int n2) {
  __shared__ float s0[32][34];
  __shared__ float s1[32][36];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int t = threadIdx.y * 32 + threadIdx.x;
  float acc = 0;
#pragma unroll 4
  for (int j = 0; j < n2; j = j + 1) {
#pragma unroll 2
    for (int i = t; i < 1024; i = i + 1024) {
      s0[i / 32][i % 32] = in_s0[i] * 2 + acc;
    }
#pragma unroll
    for (int i = t; i < 1024; i = i + 1024) {
      s1[i % 32][i / 32] = in_s1[i];
    }
    __syncthreads();
    for (int k = 0; k < n1; k = k + 1) {
      acc += s0[y][k] * s1[x][k];
    }
    __syncthreads();
  }
  out[t] = acc;
}

__global__ void copies_step_in_part(const int* __restrict__ in_s0, const Ray* __restrict__ in_s1, float* __restrict__ out) {
  __shared__ int s0[768];
  __shared__ Ray s1[638];
  const int t = threadIdx.x;
  float acc = 0;
  for (int k = 0; k < 6; k = k + 1) {
    const int i = t * 6 + k;
    s0[i] = in_s0[i];
  }
#pragma unroll
  for (int i = t; i < 512; i = i + 128) {
    s1[i + i / 8 * 2].x = in_s1[i].x; s1[i + i / 8 * 2].y = in_s1[i].y; s1[i + i / 8 * 2].z = in_s1[i].z; s1[i + i / 8 * 2].u = in_s1[i].u; s1[i + i / 8 * 2].v = in_s1[i].v; s1[i + i / 8 * 2].w = in_s1[i].w;
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < 6; k = k + 1) {
    const int i = t * 6 + k;
    acc = fmaxf(acc, (float)s0[i]);
  }
  if (t >= 1) {
    if ((t & 31) < 1) {
      acc += s1[(t ^ 1) * 4 + (t ^ 1) * 4 / 8 * 2].x + s1[(t ^ 1) * 4 + (t ^ 1) * 4 / 8 * 2].z + s1[(t ^ 1) * 4 + (t ^ 1) * 4 / 8 * 2].v;
    } else {
      acc += s1[t + t / 8 * 2].x + s1[t + t / 8 * 2].y + s1[t + t / 8 * 2].z + s1[t + t / 8 * 2].u + s1[t + t / 8 * 2].v + s1[t + t / 8 * 2].w;
    }
  }
  out[t] = acc;
}

__global__ void counter_starts_at_first_load(const Cell* __restrict__ in_s0, const double* __restrict__ in_s1, float* __restrict__ out, int n0) {
  __shared__ Cell s0[128];
  __shared__ double s1[65];
  const int t = threadIdx.x;
  float acc = 0;
#pragma unroll
  for (int i = t; i < 128; i = i + 32) {
    s0[i] = in_s0[i];
  }
  for (int k = 0; k < n0; k = k + 1) {
    const int i = t / 32 * 64 + k * 32 + t % 32;
    s1[i + 1] = in_s1[i];
  }
  __syncthreads();
#pragma unroll 2
  for (int k = 0; k < 4; k = k + 1) {
    const int i = (31 - t) * 4 + k;
    { Cell v = s0[i]; acc += v.rho + v.u + v.e; }
  }
  if ((t & 31) < 20) {
#pragma unroll 1
    for (int k = 0; k < 2; k = k + 1) {
      const int i = t / 2 * 2 + k;
      acc += s1[i + 1];
    }
  }
  for (int k = 0; k < 2; k = k + 1) {
    const int i = k * 32 + t;
    acc += s1[i + 1];
  }
  out[t] = acc;
}

__global__ void guarded_load_becomes_predicate(const float* in_s0, float* out, int n0) {
  __shared__ volatile float s0[20][12];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const unsigned t = threadIdx.y * 8 + threadIdx.x;
  float acc = 0;
  for (unsigned i = t; i < 240; i = i + 128) {
    s0[i / 12][i % 12] = i < n0 ? in_s0[i] : 0;
  }
  __syncthreads();
  acc += s0[y + 2][x];
  acc = acc * 0.5f + s0[y + 2][x + 1];
  acc += s0[y + 2][x + 2];
  acc = fmaxf(acc, (float)s0[y + 2][x + 3]);
  acc = acc * 0.5f + s0[y + 2][x + 4];
  acc = acc * 0.5f + s0[y][x + 2];
  acc += s0[y + 1][x + 2];
  acc += s0[y + 3][x + 2];
  acc = acc * 0.5f + s0[y + 4][x + 2];
  out[t] = acc;
}

__global__ void bound_equals_unroll_count(const float* __restrict__ in_s0, const Best* __restrict__ in_s1, float* __restrict__ out) {
  __shared__ __align__(16) float s0[2048];
  __shared__ __align__(16) Best s1[64][32];
  const int t = threadIdx.x;
  float acc = 0;
  if (t < 32) {
#pragma unroll 1
    for (int i = t; i < 2048; i = i + 32) {
      s0[i] = in_s0[i];
    }
  }
#pragma unroll
  for (int k = 0; k < 4; k = k + 1) {
    const int i = k * (blockDim.x) + t;
    s1[i / 32][i % 32].score = in_s1[i].score; s1[i / 32][i % 32].index = in_s1[i].index;
  }
  __syncthreads();
#pragma unroll 4
  for (int k = 0; k < t % 4 + 1; k = k + 1) {
    const int i = t * 4 + k;
    acc += s0[i];
  }
  if (t < 507) {
    for (int k = 0; k < 4; k = k + 1) {
      const int i = t * 4 + k + 3;
      acc += s1[i / 32][i % 32].index;
    }
  }
  out[t] = acc;
}

__global__ void short_inner_loop_unrolled(const int* in_s0, const int* in_s1, float* out, int n1) {
  __shared__ int s0[12][16];
  __shared__ __align__(16) int s1[16][20];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const unsigned t = threadIdx.y * blockDim.x + threadIdx.x;
  float acc = 0;
  for (unsigned j = 0; j < n1; j = j + 1) {
    for (unsigned i = t; i < 192; i = i + 144) {
      s0[i / 16][(i % 16) ^ (i / 16 % 8)] = in_s0[i];
    }
    for (unsigned i = t; i < 192; i = i + 144) {
      s1[i / 12][i % 12] = in_s1[i] * 2 + acc;
    }
    __syncthreads();
#pragma unroll
    for (unsigned k = 0; k < 16; k = k + 1) {
      acc += s0[y][k ^ (y % 8)] * s1[k][x];
    }
    __syncthreads();
  }
  out[t] = acc;
}

__global__ void unsigned_counter_signed_data(const short2* __restrict__ in_s0, const Ray* __restrict__ in_s1, const Body* __restrict__ in_s2, float* __restrict__ out) {
  __shared__ short2 s0[256];
  __shared__ Ray s1[1024];
  __shared__ __align__(16) Body s2[270];
  const unsigned t = threadIdx.y * 32 + threadIdx.x;
  float acc = 0;
  for (unsigned k = 0; k < 2; k = k + 1) {
    const unsigned i = t * 2 + k;
    s0[i] = in_s0[i];
  }
  if (t < 64) {
#pragma unroll 1
    for (unsigned i = t; i < 1024; i = i + 64) {
      s1[i].x = in_s1[i].x; s1[i].y = in_s1[i].y; s1[i].z = in_s1[i].z; s1[i].u = in_s1[i].u; s1[i].v = in_s1[i].v; s1[i].w = in_s1[i].w;
    }
  }
  for (unsigned i = t; i < 256; i = i + 128) {
    s2[i + i / 32 * 2] = in_s2[i];
  }
  __syncthreads();
  for (unsigned k = 0; k < t % 2 + 1; k = k + 1) {
    const unsigned i = t * 2 + k;
    { short2 v = s0[i]; acc += v.x + v.y; }
  }
  if ((t & 31) < 16) {
    acc += s1[(t * 12 + 2) % 1024].u;
  }
  for (unsigned k = 0; k < 2; k = k + 1) {
    const unsigned i = k * 128 + t;
    if (i < 216) {
      acc += s2[i + i / 32 * 2].x + s2[i + i / 32 * 2].y + s2[i + i / 32 * 2].z + s2[i + i / 32 * 2].mass;
    }
  }
  out[t] = acc;
}

__global__ void padded_bytes_keep_counter(const unsigned char* __restrict__ in_s0, const Box* __restrict__ in_s1, const float4* __restrict__ in_s2, float* __restrict__ out) {
  __shared__ unsigned char s0[1916];
  __shared__ Box s1[256];
  __shared__ float4 s2[1024];
  const int t = threadIdx.x;
  float acc = 0;
#pragma unroll 1
  for (int k = 0; k < 12; k = k + 1) {
    const int i = t * 12 + k;
    s0[i + (i >> 4) * 4] = in_s0[i];
  }
#pragma unroll 2
  for (int i = t; i < 256; i = i + 128) {
    s1[i ^ (((i / 8) & 1) * 4)] = in_s1[i];
  }
  for (int i = t; i < 1024; i = i + 128) {
    s2[i] = in_s2[i];
  }
  __syncthreads();
  for (int k = 0; k < t % 12 + 1; k = k + 1) {
    const int i = t * 12 + k;
    acc = acc * 0.5f + s0[i + (i >> 4) * 4];
  }
  acc += s0[(t * 2 + 2) % 1536 + (((t * 2 + 2) % 1536) >> 4) * 4];
#pragma unroll 2
  for (int k = 0; k < 2; k = k + 1) {
    const int i = t / 4 * 2 + k;
    { Box v = s1[i ^ (((i / 8) & 1) * 4)]; acc += v.x + v.y + v.w + v.h; }
  }
  if (t < 64) {
#pragma unroll
    for (int k = 0; k < 8; k = k + 1) {
      const int i = t * 8 + k;
      acc += s2[i].y + s2[i].z;
    }
  }
  out[t] = acc;
}

void launch(void* in, float* out) {
  // kernel: wavefronts=178
  pointer_beside_counter<<<1, dim3(16, 8, 1)>>>((float*)in, (float*)in, out, 8);
  // kernel: wavefronts=3392
  inner_loop_from_fixed_address<<<1, dim3(32, 32, 1)>>>((float*)in, (float*)in, out, 32, 2);
  // kernel: wavefronts=393
  copies_step_in_part<<<1, dim3(128, 1, 1)>>>((int*)in, (Ray*)in, out);
  // kernel: wavefronts=64
  counter_starts_at_first_load<<<1, dim3(32, 1, 1)>>>((Cell*)in, (double*)in, out, 2);
  // kernel: wavefronts=81
  guarded_load_becomes_predicate<<<1, dim3(8, 16, 1)>>>((float*)in, out, 50);
  // kernel: wavefronts=1848
  bound_equals_unroll_count<<<1, dim3(512, 1, 1)>>>((float*)in, (Best*)in, out);
  // kernel: wavefronts=358
  short_inner_loop_unrolled<<<1, dim3(12, 12, 1)>>>((int*)in, (int*)in, out, 2);
  // kernel: wavefronts=491
  unsigned_counter_signed_data<<<1, dim3(32, 4, 1)>>>((short2*)in, (Ray*)in, (Body*)in, out);
  // kernel: wavefronts=1376
  padded_bytes_keep_counter<<<1, dim3(128, 1, 1)>>>((unsigned char*)in, (Box*)in, (float4*)in, out);
}
