// options: --notes

// smemlint: block(32)
__global__ void column(int pitch) {
  extern __shared__ float s[];
  // note: "32-way when 'pitch' is a multiple of 32, none when it is odd"
  // expect: note smem-race "both write 's[0]'"
  s[threadIdx.x * pitch] = 1; // expect: note smem-bank-conflict
}

// smemlint: block(32)
__global__ void padded_column(int width) {
  extern __shared__ float s[];
  // note: "32-way when 'width' is 30 more than a multiple of 32, none when it is odd"
  s[threadIdx.x * (width + 2)] = 1; // expect: note smem-bank-conflict
}
