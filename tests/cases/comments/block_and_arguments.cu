// smemlint: block(64) arg(stride = 2) shared-bytes(256)
__global__ void spread(int stride) { // kernel: block=[64,1,1] block_from=annotation
  extern __shared__ char bytes[];
  bytes[threadIdx.x * stride * 4] = 1; // expect: error smem-out-of-bounds "256 bytes"
}
// options: --checks=-smem-bank-conflict
