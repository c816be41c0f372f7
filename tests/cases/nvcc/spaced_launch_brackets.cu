template <class T> struct Box { T value; };

template <class T> __global__ void fill() {
  __shared__ T s[256];
  s[threadIdx.x] = T();
}

void launch() {
  fill<int> << <1, 64 >> > ();                    // kernel: block=[64,1,1]
  fill<Box<Box<int> > > < < < 1, 512 >> 2 > > >(); // kernel: block=[128,1,1]
  fill<float><<<1, 96 >> >();                     // kernel: block=[96,1,1]
}
