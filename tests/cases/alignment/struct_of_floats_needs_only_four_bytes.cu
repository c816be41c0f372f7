// options: --checks=-smem-bank-conflict
struct Point { float x, y, z, w; };

__global__ void carve(const Point* in, Point* out) {
  extern __shared__ float pool[];
  Point* points = reinterpret_cast<Point*>(pool + 1);
  points[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = points[31 - threadIdx.x];
}

void launch(const Point* in, Point* out) { carve<<<1, 32, 4 + 32 * sizeof(Point)>>>(in, out); }
