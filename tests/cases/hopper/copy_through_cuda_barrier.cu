// needs: toolkit
#include <cuda/barrier>
#include <cuda/ptx>

__global__ void round_trip(int* data) {
  __shared__ alignas(16) int s[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  if (threadIdx.x == 0) init(&bar, blockDim.x), cuda::ptx::fence_proxy_async(cuda::ptx::space_shared);
  __syncthreads();
  if (threadIdx.x == 0) cuda::memcpy_async(s, data, cuda::aligned_size_t<16>(sizeof s), bar);
  bar.arrive_and_wait();
  s[threadIdx.x] += 1;
#ifdef MENDED
  cuda::ptx::fence_proxy_async(cuda::ptx::space_shared);
#endif
  __syncthreads();
  if (threadIdx.x != 0) return;
  // expect: error|warning smem-missing-barrier "proxy fence"
  cuda::ptx::cp_async_bulk(cuda::ptx::space_global, cuda::ptx::space_shared, data, s, sizeof s);
  cuda::ptx::cp_async_bulk_commit_group();
  cuda::ptx::cp_async_bulk_wait_group_read(cuda::ptx::n32_t<0>());
}

void launch(int* data) { round_trip<<<1, 64>>>(data); }
