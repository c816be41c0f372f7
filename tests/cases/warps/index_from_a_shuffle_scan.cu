// options: --checks=-smem-bank-conflict
__global__ void expand(const int* in, int* out) {
  __shared__ int items[128];
  const int lane = threadIdx.x, count = (in[lane] & 3) + 1;
  int end = count;
  for (int d = 1; d < 32; d *= 2) {
    const int before = __shfl_up_sync(~0u, end, d);
    if (lane >= d) end += before;
  }
  for (int i = end - count; i < end; ++i) items[i] = lane;
#ifdef MENDED
  __syncwarp();
#endif
  for (int i = lane, total = __shfl_sync(~0u, end, 31); i < total; i += 32) out[i] = items[i]; // expect: warning smem-missing-barrier
}

void launch(const int* in, int* out) { expand<<<1, 32>>>(in, out); }
