// options: --explain-barriers

// smemlint: block(64)
__global__ void reverse(float* out) {
  __shared__ float s[64];
  s[threadIdx.x] = 1;                     // note: "writes"
  __syncthreads();                        // expect: note smem-redundant-barrier "is needed" "store on line 6" "load on line 8"
  out[threadIdx.x] = s[63 - threadIdx.x]; // note: "reads"
}
