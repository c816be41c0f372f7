// The temporary storage of a library block scan is reused on each loop iteration, with a barrier between uses.
// needs: toolkit
#include <cstdlib>
#include <cuda_runtime.h>
#include <cub/block/block_scan.cuh>

constexpr int kThreads = 128;

template <int Threads> __global__ void running_offsets(const int *sizes, int *offsets, int n) {
  using Scan = cub::BlockScan<int, Threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage workspace;
  int carried = 0;
  for (int first = 0; first < n; first += Threads) {
    const int i = first + threadIdx.x;
    const int size = i < n ? sizes[i] : 0;
    int before, chunk_total;
    Scan(workspace).ExclusiveSum(size, before, chunk_total);
    __syncthreads();
    if (i < n) offsets[i] = carried + before;
    carried += chunk_total;
  }
}

template <typename T> static T *device_array(int n) {
  T *host = static_cast<T *>(malloc(n * sizeof(T)));
  for (int i = 0; i < n; ++i) host[i] = static_cast<T>(1 + (i * 37 + 11) % 97);
  T *dev = nullptr;
  cudaMalloc(&dev, n * sizeof(T));
  cudaMemcpy(dev, host, n * sizeof(T), cudaMemcpyHostToDevice);
  free(host);
  return dev;
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 500;
  if (n < 1 || n > 100000) return 0;
  int *sizes = device_array<int>(n), *offsets = device_array<int>(n);
  running_offsets<kThreads><<<1, kThreads>>>(sizes, offsets, n);
  cudaDeviceSynchronize();
  return 0;
}
