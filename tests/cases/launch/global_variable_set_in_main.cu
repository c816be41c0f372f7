int threads = 512;

__global__ void fill(int* data) {
  __shared__ int s[128];
  s[threadIdx.x] = data[threadIdx.x];
}

static void run() { fill<<<1, threads>>>(nullptr); }

int main() {
  threads = 128;
  run();
}
