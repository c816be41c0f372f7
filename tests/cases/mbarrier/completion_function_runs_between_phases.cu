// needs: toolkit
#include <cuda/barrier>

__global__ void total(int* data) {
  __shared__ int s[64], sum;
  auto add = [] {
    sum = 0;
    for (int v : s) sum += v;
  };
  using Barrier = cuda::barrier<cuda::thread_scope_block, decltype(add)>;
  __shared__ alignas(Barrier) char storage[sizeof(Barrier)];
  if (threadIdx.x == 0) new (storage) Barrier(blockDim.x, add);
  __syncthreads();
  s[threadIdx.x] = data[threadIdx.x];
  reinterpret_cast<Barrier*>(storage)->arrive_and_wait();
  data[threadIdx.x] = sum;
}

void launch(int* data) { total<<<1, 64>>>(data); }
