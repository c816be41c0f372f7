// Which addresses nvcc knows to be equal, neighbours or aligned.
// The kernels are generated, and the figures are Nsight Compute's, on an H200.
// options: --checks=-smem-bank-conflict
#include <cuda_runtime.h>

struct Edge { float weight; short from, to; };

__global__ void repeated_guard_is_joined(const float* in_s0, const Edge* in_s1, float* out) {
  __shared__ __align__(16) float s0[128];
  __shared__ Edge s1[128];
  const int t = threadIdx.x;
  float acc = 0;
#pragma unroll 1
  for (int i = t * 4; i < 128; i = i + 256) {
    (*reinterpret_cast<float4*>(&s0[i])) = *reinterpret_cast<const float4*>(&in_s0[i]);
  }
  if (t < 64) {
#pragma unroll
    for (int i = t; i < 128; i = i + 64) {
      s1[i] = in_s1[i];
    }
  }
  __syncthreads();
#pragma unroll 4
  for (int i = 0; i < 16; i = i + 1) {
    acc = fmaxf(acc, (float)s0[i]);
  }
  if ((t & 31) < 8) {
    acc = fmaxf(acc, (float)s0[t * 2]);
  } else {
    acc += s0[t / 2];
  }
  if (t < 59) {
#pragma unroll
    for (int k = 0; k < 3; k = k + 1) {
      const int i = t * 2 + k + 3;
      { Edge v = s1[i]; acc += v.from + v.to; }
    }
  }
  if (t < 59) {
    for (int k = 0; k < 3; k = k + 1) {
      const int i = t * 2 + k + 1;
      acc += s1[i].weight + s1[i].from + s1[i].to;
    }
  }
  out[t] = acc;
}

__global__ void unsigned_swizzle_reloads_after_exit(const float* __restrict__ in_s0, float* __restrict__ out, int n0) {
  __shared__ float s0[512];
  const unsigned t = threadIdx.x;
  float acc = 0;
#pragma unroll 4
  for (unsigned k = 0; k < n0; k = k + 1) {
    const unsigned i = t * 4 + k;
    s0[i ^ (((i >> 3) & 1) * 4)] = in_s0[i];
  }
  __syncthreads();
#pragma unroll 2
  for (unsigned k = 1; k < 4; k = k + 1) {
    s0[(t * 4 + k) ^ ((((t * 4 + k) >> 3) & 1) * 4)] = s0[(t * 4 + k) ^ ((((t * 4 + k) >> 3) & 1) * 4)] + s0[(t * 4 + k - 1) ^ ((((t * 4 + k - 1) >> 3) & 1) * 4)];
  }
  __syncthreads();
  for (unsigned j = 1; j < 128; j = j * 2) {
    if (t >= j) {
      acc = s0[((t - j) * 4 + 3) ^ (((((t - j) * 4 + 3) >> 3) & 1) * 4)];
    }
    __syncthreads();
    if (t >= j) {
      s0[(t * 4 + 3) ^ ((((t * 4 + 3) >> 3) & 1) * 4)] = s0[(t * 4 + 3) ^ ((((t * 4 + 3) >> 3) & 1) * 4)] + acc;
    }
    __syncthreads();
  }
  for (unsigned k = 0; k < 4; k = k + 1) {
    acc = fmaxf(acc, (float)s0[(k * 128 + t) ^ ((((k * 128 + t) >> 3) & 1) * 4)]);
  }
  out[t] = acc;
}

__global__ void sums_after_quotient_share_base(const short* __restrict__ in_s0, const char* __restrict__ in_s1, float* __restrict__ out, int n1) {
  __shared__ short s0[1026];
  __shared__ char s1[64];
  const unsigned t = threadIdx.x;
  float acc = 0;
#pragma unroll 2
  for (unsigned i = t; i < 1024; i = i + 64) {
    s0[i + 2] = in_s0[i] * 2 + acc;
  }
#pragma unroll
  for (unsigned k = 0; k < 1; k = k + 1) {
    const unsigned i = t / 32 * 32 + k * 32 + t % 32;
    s1[i] = in_s1[i];
  }
  __syncthreads();
  if (t < 32) {
    acc += s0[t / 2 * 16 + 2];
    acc = fmaxf(acc, (float)s0[t / 2 * 16 + 1 + 2]);
    acc = acc * 0.5f + s0[t / 2 * 16 + 3 + 2];
    acc = acc * 0.5f + s0[t / 2 * 16 + 4 + 2];
    acc = fmaxf(acc, (float)s0[t / 2 * 16 + 5 + 2]);
    acc += s0[t / 2 * 16 + 11 + 2];
    acc += s0[t / 2 * 16 + 14 + 2];
    acc = acc * 0.5f + s0[t / 2 * 16 + 15 + 2];
  }
  for (unsigned k = 0; k < 1; k = k + 1) {
    const unsigned i = k * 64 + t;
    if (i < n1) {
      acc += s1[i];
    }
  }
  out[t] = acc;
}

__global__ void eight_halves_in_one_vector(const short* __restrict__ in_s0, float* __restrict__ out, int n0) {
  __shared__ __align__(16) short s1[128][32];
  extern __shared__ short eight_halves_in_one_vector_pool[];
  short* s0 = eight_halves_in_one_vector_pool;
  const unsigned t = threadIdx.x;
  float acc = 0;
#pragma unroll 1
  for (unsigned k = 0; k < n0; k = k + 1) {
    const unsigned i = t * 8 + k;
    s0[i] = in_s0[i];
  }
  __syncthreads();
  for (unsigned k = 0; k < 8; k = k + 1) {
    s1[(t * 8 + k) / 32][(t * 8 + k) % 32] = s0[t * 8 + k];
  }
  __syncthreads();
#pragma unroll 2
  for (unsigned k = 0; k < 8; k = k + 1) {
    acc = fmaxf(acc, (float)s1[((511 - t) * 8 + k) / 32][((511 - t) * 8 + k) % 32]);
  }
  out[t] = acc;
}

__global__ void pool_has_elements_of_its_cast(const short2* __restrict__ in_s0, float* __restrict__ out) {
  __shared__ short2 s0[512];
  extern __shared__ __align__(16) unsigned char pool_has_elements_of_its_cast_pool[];
  short2* s1 = reinterpret_cast<short2*>(pool_has_elements_of_its_cast_pool + 0);
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  float acc = 0;
  for (int k = 0; k < 4; k = k + 1) {
    const int i = t * 4 + k;
    s0[i].x = in_s0[i].x; s0[i].y = in_s0[i].y;
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < 4; k = k + 1) {
    s1[t * 4 + k] = s0[t * 4 + k];
  }
  __syncthreads();
  for (int k = 0; k < 4; k = k + 1) {
    { short2 v = s1[(127 - t) * 4 + k]; acc += v.x + v.y; }
  }
  out[t] = acc;
}

__global__ void subtrahend_starts_a_counter(const float* in_s0, float* out) {
  __shared__ float s1[1024];
  extern __shared__ float subtrahend_starts_a_counter_pool[];
  float* s0 = subtrahend_starts_a_counter_pool;
  const int t = threadIdx.y * 16 + threadIdx.x;
  float acc = 0;
#pragma unroll 1
  for (int k = 0; k < 8; k = k + 1) {
    const int i = t * 8 + k;
    s0[i] = in_s0[i] * 2 + acc;
  }
  __syncthreads();
  for (int k = 0; k < 8; k = k + 1) {
    s1[(127 - t) * 8 + k] = s0[t * 8 + k];
  }
  __syncthreads();
#pragma unroll 2
  for (int k = 0; k < 8; k = k + 1) {
    acc = fmaxf(acc, (float)s1[t * 8 + k]);
  }
  out[t] = acc;
}

void launch(void* in, float* out) {
  // kernel: wavefronts=72
  repeated_guard_is_joined<<<1, dim3(64, 1, 1)>>>((float*)in, (Edge*)in, out);
  // kernel: wavefronts=515
  unsigned_swizzle_reloads_after_exit<<<1, dim3(128, 1, 1)>>>((float*)in, out, 4);
  // kernel: wavefronts=52
  sums_after_quotient_share_base<<<1, dim3(64, 1, 1)>>>((short*)in, (char*)in, out, 50);
  // kernel: wavefronts=1600
  eight_halves_in_one_vector<<<1, dim3(512, 1, 1), 8192>>>((short*)in, out, 8);
  // kernel: wavefronts=64
  pool_has_elements_of_its_cast<<<1, dim3(64, 2, 1), 2048>>>((short2*)in, out);
  // kernel: wavefronts=704
  subtrahend_starts_a_counter<<<1, dim3(16, 8, 1), 4096>>>((float*)in, out);
}
