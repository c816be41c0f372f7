__global__ void stage(const float4* in) {
  __shared__ __align__(16) float s[126];
  reinterpret_cast<float4*>(s)[threadIdx.x] = in[threadIdx.x]; // expect: error smem-out-of-bounds "thread 31"
}

void launch(const float4* in) { stage<<<1, 32>>>(in); }
