// needs: toolkit
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_store.cuh>

__global__ void sort(int* data) {
  using Load = cub::BlockLoad<int, 64, 4, cub::BLOCK_LOAD_TRANSPOSE>;
  using Sort = cub::BlockRadixSort<int, 64, 4>;
  using Store = cub::BlockStore<int, 64, 4, cub::BLOCK_STORE_TRANSPOSE>;
  __shared__ union { Load::TempStorage load; Sort::TempStorage sort; Store::TempStorage store; } storage;
  int keys[4];
  Load(storage.load).Load(data, keys);
#ifdef MENDED
  __syncthreads();
#endif
  Sort(storage.sort).Sort(keys); // expect: error|warning smem-missing-barrier
  __syncthreads();
  Store(storage.store).Store(data, keys);
}

void launch(int* data) { sort<<<1, 64>>>(data); }
