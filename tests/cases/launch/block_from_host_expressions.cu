#define TILE 16
enum { kRows = 4 };
struct Config { static constexpr int kThreads = 96; };
constexpr int round_up(int n, int to) { return (n + to - 1) / to * to; }
static int next_power_of_two(int n) {
  int p = 1;
  while (p < n) p *= 2;
  return p;
}

__global__ void fill() {
  __shared__ int s[1024];
  s[(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x] = 1;
}

template <int Warps> void launch_warps() { fill<<<1, Warps * 32>>>(); } // kernel: block=[64,1,1] // kernel: block=[160,1,1]

void launch(cudaStream_t stream) {
  fill<<<1, dim3(TILE, kRows, 2), 0, stream>>>(); // kernel: block=[16,4,2] block_from=launch
  fill<<<1, Config::kThreads>>>();                // kernel: block=[96,1,1] block_from=launch
  fill<<<1, round_up(100, 32)>>>();               // kernel: block=[128,1,1] block_from=launch
  dim3 block;
  block.x = 32;
  block.y = 3;
  fill<<<1, block>>>(); // kernel: block=[32,3,1] block_from=launch
  block.y *= 2;
  fill<<<1, block>>>(); // kernel: block=[32,6,1] block_from=launch
  const dim3 braces = {8, 8};
  fill<<<1, braces>>>(); // kernel: block=[8,8,1] block_from=launch
  launch_warps<2>();
  launch_warps<5>();
}
