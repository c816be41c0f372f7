__global__ void stage_and_reverse(const float* in, float* out) {
  __shared__ float stage[1024];
  if (threadIdx.x < warpSize)
    for (int i = threadIdx.x; i < 1024; i += warpSize) stage[i] = in[i]; // note: "writes 'stage["
#ifdef MENDED
  __syncthreads();
#endif
  // expect: error smem-missing-barrier "missing block barrier" "reads 'stage[" "on line 4"
  // note: "put __syncthreads() between line 4 and line 10"
  out[threadIdx.x] = stage[1023 - threadIdx.x];
}

// note: "launched here with a 96-thread block" // kernel: races=found
void launch(const float* in, float* out) { stage_and_reverse<<<1, 96>>>(in, out); }
