int option(const char* name);
bool hasOption(const char* name);

template <int Threads> __global__ void fill() {
  __shared__ int s[Threads];
  s[threadIdx.x] = 0;
}

void launch() {
  int threads = hasOption("a") ? -1 : option("b");
  if (const int given = option("c")) threads = given;
  switch (threads) {
  case 96: fill<96><<<1, threads>>>(); break;   // kernel: block=[96,1,1] block_from=launch
  case 160: fill<160><<<1, threads>>>(); break; // kernel: block=[160,1,1] block_from=launch
  }
}
