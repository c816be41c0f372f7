__global__ void capacity(const int* in, int n) {
  __shared__ int s[128];
  for (int i = threadIdx.x; i < n; i += blockDim.x) s[i] = in[i]; // expect: note smem-out-of-bounds
}

__global__ void steered(int* data, bool mirror) {
  __shared__ int s[64];
  s[threadIdx.x] = data[threadIdx.x];
  if (mirror) data[threadIdx.x] = s[63 - threadIdx.x]; // expect: warning smem-missing-barrier // note: "mirror"
}

void launch(int* data, int n, bool mirror) {
  capacity<<<1, 64>>>(data, n);
  steered<<<1, 64>>>(data, mirror);
}
