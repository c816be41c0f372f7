// A tile loop has a barrier after the load but none after the use, so the next load overwrites a tile that is still being read.
#include <cstdlib>
#include <cuda_runtime.h>

constexpr int kTile = 64;

template <typename T> struct Site {
  T x, y;
};

template <typename T, int Tile>
__global__ void nearest_site(const T *xs, const T *ys, T *best, int count) {
  __shared__ Site<T> cached[Tile];
  const int t = threadIdx.x;
  const T px = T(t), py = T(blockIdx.x);
  T least = T(1e30);
  for (int first = 0; first < count; first += Tile) {
    const int live = min(Tile, count - first);
    if (t < live) cached[t] = Site<T>{xs[first + t], ys[first + t]}; // expect: warning smem-missing-barrier "missing block barrier"
    __syncthreads();
    for (int j = 0; j < live; ++j) {
      const T dx = cached[j].x - px, dy = cached[j].y - py; // note: "reads 'cached"
      least = min(least, dx * dx + dy * dy);
    }
  }
  best[blockIdx.x * Tile + t] = least;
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
  const int count = argc > 1 ? atoi(argv[1]) : 200;
  if (count < 1 || count > 100000) return 0;
  float *xs = device_array<float>(count), *ys = device_array<float>(count);
  float *best = device_array<float>(2 * kTile);
  nearest_site<float, kTile><<<2, kTile>>>(xs, ys, best, count);
  cudaDeviceSynchronize();
  return 0;
}
