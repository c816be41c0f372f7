__global__ void vote(int* data) {
  __shared__ int s[64];
  const int t = threadIdx.x;
  s[t] = data[t];
  if (__syncthreads_count(t < 10) != 10) s[0] = t;
  const int v = s[63 - t];
  if (__syncthreads_and(t < 63)) s[1] = t;
  s[t] = v;
  if (!__syncthreads_or(t == 63)) s[2] = t;
  data[t] = s[63 - t];
}

void launch(int* data) { vote<<<1, 64>>>(data); }
