// What nvcc joins into vectors, and where it places them.
// The kernels are generated, and the figures are Nsight Compute's, on an H200.
// options: --checks=-smem-bank-conflict
#include <cuda_runtime.h>

struct Edge { float weight; short from, to; };
struct Rgb { unsigned char r, g, b; };

__global__ void vector_stored_at_last_element(const int* in_s0, float* out, int n0) {
  __shared__ int s0[2048];
  extern __shared__ int vector_stored_at_last_element_pool[];
  int* s1 = vector_stored_at_last_element_pool;
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  float acc = 0;
  for (int i = t; i < 2048; i = i + 1024) {
    s0[i] = in_s0[i];
  }
  __syncthreads();
  for (int k = 0; k < 2; k = k + 1) {
    s1[t * 2 + k] = s0[t * 2 + k];
  }
  __syncthreads();
  for (int k = 0; k < n0; k = k + 1) {
    acc += s1[(1023 - t) * 2 + k];
  }
  out[t] = acc;
}

__global__ void padded_neighbours_stay_apart(const float* in_s0, float* out) {
  __shared__ float s0[68];
  const int t = threadIdx.x;
  float acc = 0;
  for (int k = 0; k < 2; k = k + 1) {
    const int i = t * 2 + k;
    s0[i + (i >> 5) * 4] = in_s0[i];
  }
  __syncthreads();
  acc += s0[t * 2 + ((t * 2) >> 5) * 4];
  acc = fmaxf(acc, (float)s0[t * 2 + 1 + ((t * 2 + 1) >> 5) * 4]);
  out[t] = acc;
}

__global__ void copy_without_first_field(const int* in_s0, float* out) {
  extern __shared__ __align__(16) unsigned char copy_without_first_field_pool[];
  int* s0 = reinterpret_cast<int*>(copy_without_first_field_pool + 0);
  const unsigned t = threadIdx.y * 4 + threadIdx.x;
  float acc = 0;
  for (unsigned k = 0; k < 8; k = k + 1) {
    const unsigned i = t * 8 + k;
    s0[i] = in_s0[i];
  }
  __syncthreads();
  for (unsigned k = 0; k < 8; k = k + 4) {
    const unsigned i = (127 - t) * 8 + k;
    { int4 v = (*reinterpret_cast<int4*>(&s0[i])); acc += v.y + v.z + v.w; }
  }
  out[t] = acc;
}

__global__ void copy_loads_whole_word(const Edge* in_s0, float* out) {
  __shared__ __align__(16) Edge s0[513];
  const int t = threadIdx.y * 64 + threadIdx.x;
  float acc = 0;
  for (int k = 0; k < 4; k = k + 1) {
    const int i = t * 4 + k;
    s0[i + 1].weight = in_s0[i].weight; s0[i + 1].from = in_s0[i].from; s0[i + 1].to = in_s0[i].to;
  }
  __syncthreads();
  { Edge v = s0[t * 4 + 2 + 1]; acc += v.weight + v.from; }
  acc += s0[t * 4 + 3 + 1].weight + s0[t * 4 + 3 + 1].from + s0[t * 4 + 3 + 1].to;
  out[t] = acc;
}

__global__ void fields_of_different_structs(const Rgb* __restrict__ in_s0, float* __restrict__ out) {
  extern __shared__ Rgb fields_of_different_structs_pool[];
  Rgb* s0 = fields_of_different_structs_pool;
  const int t = threadIdx.x;
  float acc = 0;
  for (int i = t; i < 1536; i = i + 96) {
    s0[i] = in_s0[i];
  }
  __syncthreads();
  for (int k = 0; k < 16; k = k + 1) {
    const int i = t * 16 + k;
    acc += s0[i].b;
  }
  out[t] = acc;
}

__global__ void product_folds_into_subtraction(const int* in_s0, const long long* in_s1, const float* in_s2, float* out, int n1) {
  __shared__ int s0[512];
  __shared__ __align__(16) long long s1[512];
  __shared__ volatile float s2[512];
  const int t = threadIdx.x;
  float acc = 0;
  for (int k = 0; k < 4; k = k + 1) {
    const int i = t / 32 * 128 + k * 32 + t % 32;
    s0[i] = in_s0[i];
  }
  for (int i = t; i < 512; i = i + 128) {
    s1[i] = in_s1[i];
  }
  for (int k = 0; k < 4; k = k + 1) {
    const int i = t / 32 * 128 + k * 32 + t % 32;
    s2[i] = in_s2[i];
  }
  __syncthreads();
  for (int k = 0; k < 4; k = k + 1) {
    const int i = (127 - t) * 4 + k;
    acc += s0[i];
  }
  acc += s1[(t * 4 + 2) % 512];
  if (t < n1) {
#pragma unroll 2
    for (int k = 0; k < 4; k = k + 1) {
      const int i = k * 128 + t % 8;
      acc = fmaxf(acc, (float)s1[i]);
    }
  }
  for (int k = 0; k < 4; k = k + 1) {
    const int i = (t ^ 1) * 4 + k;
    acc = acc * 0.5f + s2[i];
  }
  out[t] = acc;
}

__global__ void reversed_runs_of_six(const double* in_s0, float* out) {
  __shared__ double s0[193];
  const int t = threadIdx.x;
  float acc = 0;
#pragma unroll 4
  for (int i = t; i < 192; i = i + blockDim.x) {
    s0[i + 1] = in_s0[i];
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < 6; k = k + 1) {
    const int i = (31 - t) * 6 + k;
    acc += s0[i + 1];
  }
  out[t] = acc;
}

__global__ void sum_from_latest_multiple(const char* in_s0, const uchar4* in_s1, const float* in_s2, float* out, int n0) {
  __shared__ char s0[384];
  __shared__ float s2[512];
  extern __shared__ uchar4 sum_from_latest_multiple_pool[];
  uchar4* s1 = sum_from_latest_multiple_pool;
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  float acc = 0;
  if (t < 16) {
    for (int i = t; i < 384; i = i + 16) {
      s0[i] = in_s0[i];
    }
  }
#pragma unroll
  for (int k = 0; k < 8; k = k + 1) {
    const int i = t * 8 + k;
    s1[i + 1] = in_s1[i];
  }
#pragma unroll 1
  for (int k = 0; k < n0; k = k + 1) {
    const int i = 511 - (k * 128 + t);
    s2[i] = in_s2[i];
  }
  __syncthreads();
  for (int k = 0; k < 3; k = k + 1) {
    const int i = t * 3 + k;
    acc += s0[i];
  }
  for (int i = 0; i < 16; i = i + 1) {
    { uchar4 v = s1[i + 1]; acc += v.w; }
  }
  if (t < 123) {
#pragma unroll
    for (int k = 0; k < 5; k = k + 1) {
      const int i = t * 4 + k + 1;
      acc += s2[i];
    }
  }
  out[t] = acc;
}

void launch(void* in, float* out) {
  // kernel: wavefronts=320
  vector_stored_at_last_element<<<1, dim3(32, 32, 1), 8192>>>((int*)in, out, 2);
  // kernel: wavefronts=8
  padded_neighbours_stay_apart<<<1, dim3(32, 1, 1)>>>((float*)in, out);
  // kernel: wavefronts=128
  copy_without_first_field<<<1, dim3(4, 32, 1), 4096>>>((int*)in, out);
  // kernel: wavefronts=160
  copy_loads_whole_word<<<1, dim3(64, 2, 1)>>>((Edge*)in, out);
  // kernel: wavefronts=336
  fields_of_different_structs<<<1, dim3(96, 1, 1), 4608>>>((Rgb*)in, out);
  // kernel: wavefronts=188
  product_folds_into_subtraction<<<1, dim3(128, 1, 1)>>>((int*)in, (long long*)in, (float*)in, out, 37);
  // kernel: wavefronts=28
  reversed_runs_of_six<<<1, dim3(32, 1, 1)>>>((double*)in, out);
  // kernel: wavefronts=324
  sum_from_latest_multiple<<<1, dim3(16, 8, 1), 4100>>>((char*)in, (uchar4*)in, (float*)in, out, 4);
}
