__global__ void rows(int* out, int width) {
  __shared__ int s[8][32];
  s[threadIdx.y][threadIdx.x] = __shfl_xor_sync(~0u, width, 1);
}

void launch(int* out, int lanes, int threads, int width) {
  if (threads % lanes != 0) return;
  rows<<<width / lanes, dim3(lanes, threads / lanes)>>>(out, width); // kernel: block=[32,8,1] status=analysed
}
