// A shared array of structs in a template keeps its name when only a lambda reaches it.
struct Cell {
  short value;
};

template <int Size> __global__ void direct(short* out) {
  __shared__ Cell first[Size];
  first[threadIdx.x].value = 1;
  out[threadIdx.x] = first[threadIdx.x].value;
}

template <int Size> __global__ void through_lambda(short* out) {
  __shared__ Cell second[Size];
  auto at = [&](int i) { return &second[i]; };
  at(threadIdx.x)->value = 1;
  out[threadIdx.x] = at(63 - threadIdx.x)->value; // expect: error smem-missing-barrier "'second[32]'"
}

void launch(short* out) {
  direct<64><<<1, 64>>>(out);
  through_lambda<64><<<1, 64>>>(out);
}
