__global__ void stage(const float* in, int radius) {
  extern __shared__ float s[];
  for (int i = threadIdx.x; i < blockDim.x + 2 * radius; i += blockDim.x) s[i] = in[i]; // expect: error|warning smem-out-of-bounds
}

class Filter {
public:
  explicit Filter(int radius) : radius_(radius) {}
  void run(const float* in) const { stage<<<1, threads_, bytes()>>>(in, radius_); }

private:
#ifdef MENDED
  size_t bytes() const { return (threads_ + 2 * radius_) * sizeof(float); }
#else
  size_t bytes() const { return (threads_ + radius_) * sizeof(float); }
#endif
  int radius_, threads_ = 128;
};

int main() { Filter(3).run(nullptr); }
