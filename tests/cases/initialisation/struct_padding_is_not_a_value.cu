// options: --checks=-smem-bank-conflict
struct Best { double value; int index; };

__global__ void pick(const double* in, Best* out) {
  __shared__ Best best[32];
  best[threadIdx.x].value = in[threadIdx.x];
  best[threadIdx.x].index = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = best[31 - threadIdx.x];
}

void launch(const double* in, Best* out) { pick<<<1, 32>>>(in, out); }
