__global__ void by_remainder(const unsigned* x, unsigned* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned a = x[i] + 1, b = 1000003 + i;
  while (b) {
    unsigned r = a % b;
    a = b;
    b = r;
  }
  y[i] = a;
}
__global__ void by_halving(const unsigned* x, unsigned* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned a = x[i] + 1, b = 1000003 + i;
  int twos = __ffs(a | b) - 1;
  a >>= __ffs(a) - 1;
  do {
    b >>= __ffs(b) - 1;
    unsigned low = min(a, b);
    b = max(a, b) - low;
    a = low;
  } while (b);
  y[i] = a << twos;
}
