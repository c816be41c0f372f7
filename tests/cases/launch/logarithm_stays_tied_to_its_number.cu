// options: --notes
__global__ void spread(uint2 size) {
  __shared__ int s[2];
  s[size.y < 32 && (1u << size.y) >= size.x ? 0 : 5] = 0;
}

void launch(unsigned n) {
  if (n > 1 << 20) return;
  unsigned log = 0;
  while (log < 31 && (1u << log) < n) ++log;
  spread<<<1, 1>>>(make_uint2(n, log)); // kernel: status=analysed
}
