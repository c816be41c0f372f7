__global__ void fill(int) {
  __shared__ int s[1024];
  s[threadIdx.x] = 1;
}
#define LAUNCH(threads) fill<<<1, threads>>>(0)
template <class Kernel> void run(Kernel kernel, int threads) { kernel<<<1, threads>>>(0); } // kernel: block=[160,1,1]

void launch() {
  LAUNCH(64); // kernel: block=[64,1,1]
  const int threads = 96;
  const auto go = [&] { fill<<<1, threads>>>(0); }; // kernel: block=[96,1,1]
  go();
  auto pointer = fill;
  pointer<<<1, 128>>>(0); // kernel: block=[128,1,1]
  run(fill, 160);
}
