// needs: toolkit
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_scan.cuh>

__global__ void histogram(const unsigned char* in, unsigned* out) {
  using Histogram = cub::BlockHistogram<unsigned char, 64, 2, 256>;
  __shared__ Histogram::TempStorage storage;
  __shared__ unsigned bins[256];
  unsigned char items[2] = {in[threadIdx.x], in[64 + threadIdx.x]};
  Histogram(storage).Histogram(items, bins);
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void merge_sort(int* data) {
  using Sort = cub::BlockMergeSort<int, 64, 2>;
  __shared__ Sort::TempStorage storage;
  int keys[2] = {data[threadIdx.x], data[64 + threadIdx.x]};
  Sort(storage).Sort(keys, [](int a, int b) { return a < b; });
  data[threadIdx.x] = keys[0] + keys[1];
}

__global__ void ragged(int* data, int valid) {
  using Reduce = cub::BlockReduce<int, 96, cub::BLOCK_REDUCE_RAKING>;
  using Scan = cub::BlockScan<int, 96>;
  using Narrow = cub::WarpScan<int, 12>;
  __shared__ Reduce::TempStorage reduce;
  __shared__ Scan::TempStorage scan;
  __shared__ Narrow::TempStorage narrow;
  int v = data[threadIdx.x];
  const int total = Reduce(reduce).Sum(v, valid);
  if (threadIdx.x == 0) data[96] = total;
  Scan(scan).InclusiveSum(v, v);
  if (threadIdx.x < 12) Narrow(narrow).InclusiveSum(v, v);
  data[threadIdx.x] = v;
}

void launch(const unsigned char* in, unsigned* out, int* data) {
  histogram<<<1, 64>>>(in, out);
  merge_sort<<<1, 64>>>(data);
  ragged<<<1, 96>>>(data, 50);
}
