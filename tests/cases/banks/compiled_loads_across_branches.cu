// Loads that nvcc moves between the arms of a branch, or out of a loop.
// The kernels are generated, and the figures are Nsight Compute's, on an H200.
// options: --checks=-smem-bank-conflict
#include <cuda_runtime.h>

struct Complex { float re, im; };
struct Body { float x, y, z, mass; };
struct __align__(16) Box { int x, y, w, h; };
struct Edge { float weight; short from, to; };

__global__ void load_moves_to_other_arm(const Box* __restrict__ in_s0, const Body* __restrict__ in_s1, const float4* __restrict__ in_s2, float* __restrict__ out, int n0, int n1) {
  __shared__ Box s0[35];
  __shared__ Body s1[32];
  __shared__ float4 s2[92];
  const int t = threadIdx.x;
  float acc = 0;
  for (int k = 0; k < 1; k = k + 1) {
    const int i = k * 32 + t;
    s0[i + i / 8] = in_s0[i];
  }
  if (t < 32) {
#pragma unroll
    for (int i = t; i < 32; i = i + 32) {
      s1[i] = in_s1[i];
    }
  }
#pragma unroll 1
  for (int k = 0; k < 2; k = k + 1) {
    const int i = k * 32 + t;
    s2[i + (i >> 3) * 4] = in_s2[i];
  }
  __syncthreads();
  if ((t & 1) == 0) {
#pragma unroll
    for (int k = 0; k < 1; k = k + 1) {
      const int i = t + k;
      acc += s0[i + i / 8].x + s0[i + i / 8].y + s0[i + i / 8].w + s0[i + i / 8].h;
    }
  }
  for (int k = 0; k < 1; k = k + 1) {
    const int i = t + k;
    acc += s0[i + i / 8].y + s0[i + i / 8].w;
  }
  for (int j = 0; j < 4; j = j + 1) {
    for (int k = 0; k < n0; k = k + 1) {
      const int i = (t + j) % 32 + k;
      acc += s1[i].y;
    }
  }
  for (int k = 0; k < t % 2 + 1; k = k + 1) {
    const int i = t * 2 + k;
    acc += s2[i + (i >> 3) * 4].w;
  }
#pragma unroll 4
  for (int k = 0; k < n1; k = k + 1) {
    const int i = t * 2 + k;
    acc += s2[i + (i >> 3) * 4].x + s2[i + (i >> 3) * 4].y + s2[i + (i >> 3) * 4].z + s2[i + (i >> 3) * 4].w;
  }
  out[t] = acc;
}

__global__ void equal_loads_hoisted(const Complex* __restrict__ in_s0, float* __restrict__ out, int n0) {
  __shared__ Complex s0[16][16];
  const int t = threadIdx.x;
  float acc = 0;
  for (int i = t; i < 256; i = i + 256) {
    s0[i >> 4][i % 16] = in_s0[i];
  }
  __syncthreads();
  if (t < 64) {
    { Complex v = s0[((t * n0 + 1) % 256) >> 4][(t * n0 + 1) % 256 % 16]; acc += v.re; }
  }
  if (t < 133) {
    if ((t & 31) < 1) {
      acc += s0[t >> 4][t % 16].re + s0[t >> 4][t % 16].im;
    } else {
      { Complex v = s0[t >> 4][t % 16]; acc += v.re + v.im; }
    }
  }
  out[t] = acc;
}

__global__ void struct_copy_joins_other_arm(const Edge* __restrict__ in_s0, float* __restrict__ out) {
  __shared__ Edge s0[640];
  const int t = threadIdx.x;
  float acc = 0;
#pragma unroll 4
  for (int k = 0; k < 8; k = k + 1) {
    const int i = t * 17 % 80 * 8 + k;
    s0[i] = in_s0[i];
  }
  __syncthreads();
#pragma unroll 2
  for (int k = 0; k < 8; k = k + 1) {
    const int i = (79 - t) * 8 + k;
    { Edge v = s0[i]; acc += v.weight + v.from + v.to; }
  }
  if (t < 40) {
    { Edge v = s0[t / 8 * 8]; acc += v.weight + v.from + v.to; }
  } else {
    acc += s0[t].weight + s0[t].from + s0[t].to;
  }
  out[t] = acc;
}

__global__ void volatile_loads_stay_apart(const float* __restrict__ in_s0, float* __restrict__ out) {
  __shared__ volatile float s0[1440];
  const unsigned t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  float acc = 0;
#pragma unroll 2
  for (unsigned i = t; i < 1440; i = i + blockDim.x * blockDim.y * blockDim.z) {
    s0[i] = in_s0[i];
  }
  __syncthreads();
  if (t % 8 == 0) {
    acc += s0[(t * 33 + 1) % 1440];
  }
  if (t % 4 == 0) {
    acc = acc * 0.5f + s0[(89 - t) * 16];
  } else {
    acc += s0[t / 2];
  }
  out[t] = acc;
}

__global__ void first_iteration_takes_stored_value(const long long* __restrict__ in_s0, float* __restrict__ out) {
  __shared__ long long s0[192][3];
  const int t = threadIdx.x;
  float acc = 0;
  for (int k = 0; k < 3; k = k + 1) {
    s0[t][k] = 0;
  }
  for (int j = 0; j < 1; j = j + 1) {
#pragma unroll 2
    for (int k = 0; k < 3; k = k + 1) {
      s0[t][k] = s0[t][k] + in_s0[(j * 3 + k) * 192 + t];
    }
  }
  __syncthreads();
  if (t < 48) {
    for (int k = 0; k < 3; k = k + 1) {
      acc = acc * 0.5f + s0[t / 2][k];
    }
  }
  out[t] = acc;
}

__global__ void value_carried_to_next_iteration(const float* in_s0, float* out, int n1) {
  __shared__ float s0[32][34];
  const int t = threadIdx.x;
  float acc = 0;
#pragma unroll 1
  for (int k = 0; k < 8; k = k + 1) {
    const int i = t / 32 * 256 + k * 32 + t % 32;
    s0[i / 32][i % 32] = in_s0[i] * 2 + acc;
  }
  __syncthreads();
#pragma unroll 2
  for (int k = 1; k < 8; k = k + 1) {
    s0[(t * 8 + k) / 32][(t * 8 + k) % 32] = s0[(t * 8 + k) / 32][(t * 8 + k) % 32] + s0[(t * 8 + k - 1) / 32][(t * 8 + k - 1) % 32];
  }
  __syncthreads();
#pragma unroll
  for (int j = 1; j < n1; j = j * 2) {
    if (t >= j) {
      acc = s0[((t - j) * 8 + 7) / 32][((t - j) * 8 + 7) % 32];
    }
    __syncthreads();
    if (t >= j) {
      s0[(t * 8 + 7) / 32][(t * 8 + 7) % 32] = s0[(t * 8 + 7) / 32][(t * 8 + 7) % 32] + acc;
    }
    __syncthreads();
  }
#pragma unroll
  for (int k = 0; k < 8; k = k + 1) {
    acc += s0[(k * 128 + t) / 32][(k * 128 + t) % 32];
  }
  out[t] = acc;
}

void launch(void* in, float* out) {
  // kernel: wavefronts=82
  load_moves_to_other_arm<<<1, dim3(32, 1, 1)>>>((Box*)in, (Body*)in, (float4*)in, out, 1, 2);
  // kernel: wavefronts=57
  equal_loads_hoisted<<<1, dim3(256, 1, 1)>>>((Complex*)in, out, 8);
  // kernel: wavefronts=805
  struct_copy_joins_other_arm<<<1, dim3(80, 1, 1)>>>((Edge*)in, out);
  // kernel: wavefronts=77
  volatile_loads_stay_apart<<<1, dim3(6, 5, 3)>>>((float*)in, out);
  // kernel: wavefronts=102
  first_iteration_takes_stored_value<<<1, dim3(192, 1, 1)>>>((long long*)in, out);
  // kernel: wavefronts=337
  value_carried_to_next_iteration<<<1, dim3(128, 1, 1)>>>((float*)in, out, 128);
}
