namespace tiles {
// Reads a column of the tile.
// smemlint: instantiate(float, 0) block(32, 8)
// smemlint: instantiate(float, 1) block(32, 4)
template <class T, int Pad>
__global__ void column(T* out) { // kernel: block=[32,8,1] // kernel: block=[32,4,1] wavefronts=4
  __shared__ T tile[32][32 + Pad];
  tile[threadIdx.x][threadIdx.y] = out[0]; // expect: warning smem-bank-conflict ways=32
}
} // namespace tiles
