// Inputs, output checks and timing, shared by all samples.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

namespace sample {

// compute-sanitizer is too slow for the timed grids, so -DSMALL shrinks them. A block's work stays the same.
#ifdef SMALL
constexpr bool kSmall = true;
#else
constexpr bool kSmall = false;
#endif

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  printf("CUDA error: %s\n", cudaGetErrorString(status));
  exit(1);
}

// Integers from 1 to 16. Their sums and products are exact in float, so outputs are compared exactly.
inline int small_number(int index) {
  unsigned bits = (index + 1u) * 2654435761u;
  bits = (bits ^ bits >> 15) * 2246822519u;
  return 1 + (bits >> 28);
}

// An array with one copy on the host and one on the device.
template <typename T> class Array {
public:
  T* device = nullptr;

  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  T operator[](int index) const { return host[index]; }

protected:
  explicit Array(int size) : host(static_cast<T*>(malloc(size * sizeof(T)))), size(size) {
    check(cudaMalloc(reinterpret_cast<void**>(&device), size * sizeof(T)));
  }
  ~Array() {
    cudaFree(device);
    free(host);
  }

  T* host;
  int size;
};

template <typename T> struct Input : Array<T> {
  explicit Input(int size) : Input(size, small_number) {}

  template <typename Element> Input(int size, Element element) : Array<T>(size) {
    for (int i = 0; i < size; ++i) this->host[i] = static_cast<T>(element(i));
    check(cudaMemcpy(this->device, this->host, size * sizeof(T), cudaMemcpyHostToDevice));
  }

  T sum(int first, int count, int stride = 1) const {
    T total = 0;
    for (int i = 0; i < count; ++i) total += this->host[first + i * stride];
    return total;
  }
};

template <typename T> struct Output : Array<T> {
  // All bits are set, so that an element which the kernel skips is wrong.
  explicit Output(int size) : Array<T>(size) { check(cudaMemset(this->device, 0xff, size * sizeof(T))); }

  // Compares element i with reference(i), prints the verdict and returns the program's exit status.
  template <typename Reference> int verify(Reference reference) {
    check(cudaGetLastError());
    check(cudaMemcpy(this->host, this->device, this->size * sizeof(T), cudaMemcpyDeviceToHost));
    int wrong = 0;
    for (int i = 0; i < this->size; ++i) wrong += this->host[i] != static_cast<T>(reference(i));
    if (wrong == 0) {
      printf("ok\n");
      return 0;
    }
    printf("wrong output: %d of %d values\n", wrong, this->size);
    return 1;
  }
};

// Prints the mean time of a launch: `for (sample::Timer timer; timer.again();) kernel<<<...>>>(...);`
class Timer {
public:
  bool again() {
    if (kSmall) return launches++ == 0;
    if (launches == kWarmUps) start = now();
    if (launches++ < kWarmUps + kTimed) return true;
    const cudaEvent_t stop = now();
    check(cudaEventSynchronize(stop));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    printf("time: %.3f us\n", 1000 * milliseconds / kTimed);
    return false;
  }

private:
  static cudaEvent_t now() {
    cudaEvent_t event;
    check(cudaEventCreate(&event));
    check(cudaEventRecord(event, 0));
    return event;
  }

  static constexpr int kWarmUps = 50;
  static constexpr int kTimed = 200;
  int launches = 0;
  cudaEvent_t start = nullptr;
};

// Holds the calling thread back, so that a race which is usually won is lost.
__device__ inline void lag() { __nanosleep(50000); }

} // namespace sample
