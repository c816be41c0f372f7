// Where nvcc points a loop's address register, which decides how wide the accesses get.
// The kernels are generated, and the figures are Nsight Compute's, on an H200.
// options: --checks=-smem-bank-conflict
#include <cuda_runtime.h>

struct Body { float x, y, z, mass; };
struct Best { double score; int index; };
struct Edge { float weight; short from, to; };

__global__ void guarded_fields_count_from_first(const Body* in_s0, float* out, int n0) {
  __shared__ Body s0[769];
  const unsigned t = threadIdx.y * 8 + threadIdx.x;
  float acc = 0;
#pragma unroll
  for (unsigned i = t; i < 768; i = i + 128) {
    s0[i + 1].x = in_s0[i].x; s0[i + 1].y = in_s0[i].y; s0[i + 1].z = in_s0[i].z; s0[i + 1].mass = in_s0[i].mass;
  }
  __syncthreads();
  if (t >= 1) {
#pragma unroll 1
    for (unsigned k = 0; k < 6; k = k + 1) {
      const unsigned i = k * 128 + t;
      if (i < n0) {
        acc += s0[i + 1].x + s0[i + 1].y + s0[i + 1].z + s0[i + 1].mass;
      }
    }
  }
  out[t] = acc;
}

__global__ void stored_fields_count_from_first(const Edge* __restrict__ in_s0, float* __restrict__ out) {
  __shared__ __align__(16) Edge s0[516];
  const int t = threadIdx.x;
  float acc = 0;
#pragma unroll 1
  for (int k = 0; k < 16; k = k + 1) {
    const int i = k * 32 + t;
    s0[i + 4] = in_s0[i];
  }
  __syncthreads();
  if (t >= 13) {
    if (t < 27) {
#pragma unroll
      for (int k = 0; k < 18; k = k + 1) {
        const int i = t * 16 + k + 1;
        { Edge v = s0[i + 4]; acc += v.weight + v.from + v.to; }
      }
    }
  }
  if (t >= 4) {
    for (int k = 0; k < t % 16 + 1; k = k + 1) {
      const int i = k * 32 + t;
      { Edge v = s0[i + 4]; acc += v.weight + v.from + v.to; }
    }
  }
  out[t] = acc;
}

__global__ void mirrored_pointer_at_middle(const double* __restrict__ in_s0, float* __restrict__ out) {
  __shared__ double s0[64][12];
  const unsigned t = threadIdx.y * blockDim.x + threadIdx.x;
  float acc = 0;
#pragma unroll 1
  for (unsigned k = 0; k < 8; k = k + 1) {
    s0[t][k] = 0;
  }
  for (unsigned j = 0; j < 5; j = j + 1) {
#pragma unroll 1
    for (unsigned k = 0; k < 8; k = k + 1) {
      s0[t][k] = s0[t][k] + in_s0[(j * 8 + k) * 64 + t];
    }
  }
  __syncthreads();
#pragma unroll 4
  for (unsigned k = 0; k < 8; k = k + 1) {
    acc = acc * 0.5f + s0[63 - t][k];
  }
  out[t] = acc;
}

__global__ void fields_get_pointer_beside_counter(const Body* __restrict__ in_s0, float* __restrict__ out) {
  __shared__ Body s0[256];
  extern __shared__ Body fields_get_pointer_beside_counter_pool[];
  Body* s1 = fields_get_pointer_beside_counter_pool;
  const unsigned t = threadIdx.x;
  float acc = 0;
  if (t < 32) {
#pragma unroll 1
    for (unsigned i = t; i < 256; i = i + 32) {
      s0[i].x = in_s0[i].x; s0[i].y = in_s0[i].y; s0[i].z = in_s0[i].z; s0[i].mass = in_s0[i].mass;
    }
  }
  __syncthreads();
#pragma unroll 1
  for (unsigned k = 0; k < 8; k = k + 1) {
    s1[((31 - t) * 8 + k) ^ ((((31 - t) * 8 + k) >> 5) & 31)] = s0[k * 32 + t];
  }
  __syncthreads();
#pragma unroll 1
  for (unsigned k = 0; k < 8; k = k + 1) {
    acc += s1[(k * 32 + t) ^ (((k * 32 + t) >> 5) & 31)].x + s1[(k * 32 + t) ^ (((k * 32 + t) >> 5) & 31)].y + s1[(k * 32 + t) ^ (((k * 32 + t) >> 5) & 31)].z + s1[(k * 32 + t) ^ (((k * 32 + t) >> 5) & 31)].mass;
  }
  out[t] = acc;
}

__global__ void mixed_fields_pointer_at_middle(const Best* in_s0, float* out) {
  __shared__ Best s0[1360];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  float acc = 0;
  for (int i = t; i < 1360; i = i + 256) {
    s0[i / 68 * 68 + i % 68] = in_s0[i];
  }
  __syncthreads();
  if (t < 251) {
    for (int j = 0; j < 5; j = j + 1) {
      for (int k = 0; k < 8; k = k + 1) {
        { Best v = s0[(y + j) * 68 + (x * 4 + k)]; acc += v.score + v.index; }
      }
    }
  }
  out[t] = acc;
}

__global__ void counter_steps_by_rows(const Best* in_s0, float* out, int n0, int n1) {
  __shared__ Best s0[36][16];
  const unsigned t = threadIdx.x;
  float acc = 0;
  if (t < 16) {
#pragma unroll 1
    for (unsigned i = t; i < 576; i = i + 16) {
      s0[i / 16][i % 16] = in_s0[i];
    }
  }
  __syncthreads();
  if (t < n0) {
    { Best v = s0[t % 16 * 3 / 16][t % 16 * 3 % 16]; acc += v.score; }
  } else {
    { Best v = s0[t / 16][t % 16]; acc += v.score; }
  }
  for (unsigned k = 0; k < n1; k = k + 1) {
    const unsigned i = k * 192 + (t ^ 1);
    { Best v = s0[i / 16][i % 16]; acc += v.index; }
  }
  out[t] = acc;
}

__global__ void copies_add_runtime_pitch(const float* __restrict__ in_s0, const short* __restrict__ in_s1, const Edge* __restrict__ in_s2, float* __restrict__ out, int n1, int n2, int n4, int n5) {
  __shared__ float s0[768];
  __shared__ short s1[768];
  __shared__ __align__(16) Edge s2[3072];
  const int t = threadIdx.x;
  float acc = 0;
#pragma unroll 4
  for (int i = t; i < n1; i = i + 192) {
    s0[i] = in_s0[i] * 2 + acc;
  }
  for (int i = t; i < 768; i = i + 192) {
    s1[i] = in_s1[i] * 2 + acc;
  }
  for (int k = 0; k < n4; k = k + 1) {
    const int i = k * (blockDim.x) + t;
    s2[i] = in_s2[i];
  }
  __syncthreads();
  if (t < 96) {
    for (int k = 0; k < 4; k = k + 1) {
      const int i = t * 4 + k;
      if (i < n2) {
        acc = fmaxf(acc, (float)s0[i]);
      }
    }
  }
  if ((t & 31) < 16) {
#pragma unroll 2
    for (int k = 0; k < 4; k = k + 1) {
      const int i = (t ^ 1) * 4 + k;
      acc = fmaxf(acc, (float)s0[i]);
    }
  }
  acc = fmaxf(acc, (float)s1[(t * 32 + 1) % 768]);
  for (int k = 0; k < 16; k = k + 1) {
    const int i = t % 2 * 16 + k;
    acc += s2[i].weight;
  }
  if (t < 187) {
#pragma unroll 1
    for (int k = 0; k < n5; k = k + 1) {
      const int i = t * 16 + k + 2;
      acc += s2[i].weight + s2[i].from + s2[i].to;
    }
  }
  out[t] = acc;
}

__global__ void no_pointer_between_barriers(const float* __restrict__ in_s0, const float* __restrict__ in_s1, float* __restrict__ out, int n0) {
  __shared__ float s0[8][33];
  __shared__ float s1[32][68];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  float acc = 0;
#pragma unroll 4
  for (int j = 0; j < n0; j = j + 1) {
#pragma unroll 1
    for (int i = t; i < 256; i = i + 256) {
      s0[i / 32][i % 32] = in_s0[i];
    }
#pragma unroll 4
    for (int i = t; i < 2048; i = i + 256) {
      s1[i / 64][i % 64] = in_s1[i];
    }
    __syncthreads();
#pragma unroll 2
    for (int k = 0; k < 32; k = k + 1) {
#pragma unroll
      for (int i = 0; i < 2; i = i + 1) {
        acc += s0[y][k] * s1[k][x * 2 + i];
      }
    }
    __syncthreads();
  }
  out[t] = acc;
}

__global__ void single_trip_stays_a_loop(const Body* __restrict__ in_s0, float* __restrict__ out) {
  __shared__ Body s0[177];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const unsigned t = threadIdx.y * blockDim.x + threadIdx.x;
  float acc = 0;
  for (unsigned j = y; j < 12; j = j + 12) {
    const unsigned k = x;
    s0[k * 15 + j] = in_s0[j * 12 + k];
  }
  __syncthreads();
  if ((t & 31) < 1) {
    for (unsigned j = y; j < 12; j = j + 12) {
      const unsigned k = x;
      acc += s0[j * 15 + k].x + s0[j * 15 + k].y + s0[j * 15 + k].z + s0[j * 15 + k].mass;
    }
  }
  out[t] = acc;
}

__global__ void pragma_removes_single_trip(const Body* in_s0, float* out) {
  __shared__ Body s0[10][10];
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  const unsigned t = threadIdx.y * blockDim.x + threadIdx.x;
  float acc = 0;
#pragma unroll 4
  for (unsigned j = y; j < 10; j = j + 10) {
    const unsigned k = x;
    s0[j][k].x = in_s0[j * 10 + k].x; s0[j][k].y = in_s0[j * 10 + k].y; s0[j][k].z = in_s0[j * 10 + k].z; s0[j][k].mass = in_s0[j * 10 + k].mass;
  }
  __syncthreads();
  for (unsigned j = y; j < 10; j = j + 10) {
    const unsigned k = x;
    acc += s0[k][j].x + s0[k][j].y + s0[k][j].z + s0[k][j].mass;
  }
  out[t] = acc;
}

void launch(void* in, float* out) {
  // kernel: wavefronts=188
  guarded_fields_count_from_first<<<1, dim3(8, 16, 1)>>>((Body*)in, out, 735);
  // kernel: wavefronts=236
  stored_fields_count_from_first<<<1, dim3(32, 1, 1)>>>((Edge*)in, out);
  // kernel: wavefronts=1472
  mirrored_pointer_at_middle<<<1, dim3(8, 8, 1)>>>((double*)in, out);
  // kernel: wavefronts=288
  fields_get_pointer_beside_counter<<<1, dim3(32, 1, 1), 4096>>>((Body*)in, out);
  // kernel: wavefronts=10462
  mixed_fields_pointer_at_middle<<<1, dim3(16, 16, 1)>>>((Best*)in, out);
  // kernel: wavefronts=313
  counter_steps_by_rows<<<1, dim3(192, 1, 1)>>>((Best*)in, out, 163, 3);
  // kernel: wavefronts=6560
  copies_add_runtime_pitch<<<1, dim3(192, 1, 1)>>>((float*)in, (short*)in, (Edge*)in, out, 768, 685, 16, 16);
  // kernel: wavefronts=1680
  no_pointer_between_barriers<<<1, dim3(32, 8, 1)>>>((float*)in, (float*)in, out, 2);
  // kernel: wavefronts=58
  single_trip_stays_a_loop<<<1, dim3(12, 12, 1)>>>((Body*)in, out);
  // kernel: wavefronts=49
  pragma_removes_single_trip<<<1, dim3(10, 10, 1)>>>((Body*)in, out);
}
