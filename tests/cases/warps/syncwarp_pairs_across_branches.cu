// Unlike __syncthreads, two calls of __syncwarp with one mask meet each other.
__global__ void exchange(int* data) {
  __shared__ int s[32];
  const int t = threadIdx.x;
  if (t % 2 == 0) {
    s[t] = data[t];
    __syncwarp();
    data[t] = s[t + 1];
  } else {
    s[t] = -data[t];
    __syncwarp();
    data[t] = s[t - 1];
  }
}

void launch(int* data) { exchange<<<1, 32>>>(data); }
