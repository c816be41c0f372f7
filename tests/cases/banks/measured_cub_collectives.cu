// The figures are Nsight Compute's, on an H200. Conflicts in a library's own storage are only notes.
// needs: toolkit
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>

__global__ void cub_load_and_sum(const int* in, int* out) {
  using Load = cub::BlockLoad<int, 128, 4, cub::BLOCK_LOAD_TRANSPOSE>;
  using Sum = cub::BlockReduce<int, 128, cub::BLOCK_REDUCE_RAKING>;
  __shared__ union { Load::TempStorage load; Sum::TempStorage sum; } storage;
  int items[4];
  Load(storage.load).Load(in, items);
  __syncthreads();
  int total = Sum(storage.sum).Sum(items);
  if (threadIdx.x == 0) *out = total;
}

// kernel: block=[128,1,1] wavefronts=44 ideal_wavefronts=40
void launch(const int* in, int* out) { cub_load_and_sum<<<1, 128>>>(in, out); }
