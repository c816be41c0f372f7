#include <cassert>
#include <cstdlib>
#include <stdexcept>
__global__ void stage(const int* in, int n) {
  __shared__ int s[100];
  for (int i = threadIdx.x; i < n; i += blockDim.x) s[i] = in[i];
}
#define CHECK(condition) do { if (!(condition)) exit(1); } while (0)

int main(int, char** argv) {
  const int a = atoi(argv[1]), b = atoi(argv[2]), c = atoi(argv[3]), d = atoi(argv[4]);
  int e = atoi(argv[5]);
  assert(a <= 100);
  stage<<<1, 32>>>(nullptr, a);
  if (b > 100) throw std::runtime_error("too long");
  stage<<<1, 32>>>(nullptr, b);
  CHECK(c * sizeof(int) <= 400);
  stage<<<1, 32>>>(nullptr, c);
  stage<<<1, 32>>>(nullptr, d < 100 ? d : 100);
  if (e > 100) e = 100;
  stage<<<1, 32>>>(nullptr, e);
}
