// options: --checks=-smem-bank-conflict
struct Entry { unsigned index : 20, kind : 12; };

__global__ void pack(const unsigned* in, unsigned* out) {
  __shared__ Entry entries[32];
  entries[threadIdx.x].index = in[threadIdx.x];
  entries[threadIdx.x].kind = 3;
  __syncthreads();
  out[threadIdx.x] = entries[31 - threadIdx.x].index + entries[31 - threadIdx.x].kind;
}

void launch(const unsigned* in, unsigned* out) { pack<<<1, 32>>>(in, out); }
