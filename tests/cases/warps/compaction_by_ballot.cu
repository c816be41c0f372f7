// options: --checks=-smem-bank-conflict
__global__ void compact(const int* in, int* out) {
  __shared__ int kept[4][32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32, v = in[threadIdx.x];
  const unsigned votes = __ballot_sync(~0u, v % 2);
  if (v % 2) kept[warp][__popc(votes & ((1u << lane) - 1))] = v;
#ifdef MENDED
  __syncwarp();
#else
  (void)__any_sync(~0u, v);
#endif
  if (lane < __popc(votes)) out[threadIdx.x] = kept[warp][lane]; // expect: warning smem-missing-barrier "warp barrier"
}

void launch(const int* in, int* out) { compact<<<1, 128>>>(in, out); }
