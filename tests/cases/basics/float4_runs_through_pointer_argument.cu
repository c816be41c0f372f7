#ifdef MENDED
constexpr int kRun = 5;
#else
constexpr int kRun = 8;
#endif

__device__ void copy_run(const float4* from, float4* to, unsigned d) {
  const unsigned first = (threadIdx.y * blockDim.x + threadIdx.x) * d;
  for (int i = 0; i < d; ++i) to[first + i] = from[first + i]; // expect: warning smem-bank-conflict "'stage'" ways=8
}

__global__ void runs(const float4* in, float4* out) {
  __shared__ float4 stage[32 * kRun];
  copy_run(in, stage, kRun); // note: "reached through this call"
  __syncthreads();
  const unsigned t = threadIdx.y * blockDim.x + threadIdx.x;
  out[t] = stage[t];
}

void launch(const float4* in, float4* out) { runs<<<1, dim3(8, 4)>>>(in, out); } // note: "8x4 block"
