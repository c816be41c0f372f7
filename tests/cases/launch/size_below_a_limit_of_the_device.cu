size_t shared_limit();

__global__ void cache(const float* in, int count) {
  extern __shared__ float s[];
  for (int i = threadIdx.x; i < count; i += 32) s[i] = in[i];
}

void launch(const float* in, int count) {
  if (count * sizeof(float) <= shared_limit()) cache<<<1, 32, count * sizeof(float)>>>(in, count); // kernel: wavefronts=8
}
