// options: --checks=-smem-bank-conflict
__global__ void lengths(const float* in, float* out) {
  __shared__ float4 points[32];
  const int t = threadIdx.x;
  points[t].x = in[t], points[t].y = in[32 + t], points[t].z = in[64 + t];
  __syncthreads();
  const float4 p = points[31 - t]; // expect: error smem-uninitialized-read
#ifdef MENDED
  out[t] = p.x + p.y + p.z;
#else
  out[t] = p.x + p.y + p.w;
#endif
}

void launch(const float* in, float* out) { lengths<<<1, 32>>>(in, out); }
