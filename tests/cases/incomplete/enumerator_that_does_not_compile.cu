// Clang carries on with 0 for such an enumerator.
enum { Stride = missing }; // compile-error: "missing" // expect: warning smem-incomplete "'direct'"
struct Tile {
  enum { Pad = gone, Rows }; // compile-error: "gone" // expect: warning smem-incomplete
};
constexpr int Pitch = 32 + Tile::Rows;
using Row = float[Pitch];
enum { Sound = 1 };

__global__ void direct() { // kernel: status=failed
  __shared__ int s[2048];
  s[threadIdx.x * (Stride + 1)] = 0;
}

__global__ void through_constant_and_type() { // kernel: status=failed
  __shared__ Row s[32];
  s[threadIdx.x % 32][threadIdx.x / 32] = 0;
}

__global__ void untouched() { // kernel: status=analysed
  __shared__ int s[1024];
  s[threadIdx.x * Sound] = 0;
}
