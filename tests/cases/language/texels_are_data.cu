// needs: toolkit
// smemlint: block(64)
__global__ void through_textures(cudaTextureObject_t image, cudaSurfaceObject_t out) { // kernel: status=analysed cost=range
  __shared__ float s[1024];
  for (int i = threadIdx.x; i < 1024; i += 64) s[i] = tex2D<float4>(image, i, 0).w;
  __syncthreads();
  bool resident;
  const uchar4 texel = tex2D<uchar4>(image, threadIdx.x, 1, &resident);
  surf1Dwrite(s[texel.z * 2 + resident] + s[surf1Dread<short>(out, threadIdx.x) & 1023], out, threadIdx.x * 4);
}

// smemlint: block(64)
__global__ void stores_texels(cudaTextureObject_t image, float* out) {
  __shared__ float s[64];
  s[threadIdx.x] = tex2DGrad<float>(image, threadIdx.x, 0, {}, {}) + tex1Dfetch<int>(image, 0);
  out[threadIdx.x] = s[63 - threadIdx.x]; // expect: error smem-missing-barrier
}
