int capability();

__global__ void __launch_bounds__(64) fill() {
  __shared__ int s[64];
  s[threadIdx.x] = 0;
}

void launch() { fill<<<1, capability() >= 900 ? 64 : 128>>>(); } // kernel: block=[64,1,1]
