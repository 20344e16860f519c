__global__ void by_bits(const unsigned* x, const unsigned* table, unsigned* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned c = ~0u;
  for (int w = 0; w < 4; ++w) {
    c ^= x[4 * i + w];
    for (int k = 0; k < 32; ++k) c = c >> 1 ^ (c & 1 ? 0xedb88320 : 0);
  }
  y[i] = c;
}
__global__ void by_table(const unsigned* x, const unsigned* table, unsigned* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned c = ~0u;
  for (int w = 0; w < 4; ++w) {
    c ^= x[4 * i + w];
    for (int k = 0; k < 4; ++k) c = c >> 8 ^ table[c & 255];
  }
  y[i] = c;
}
__global__ void by_shared(const unsigned* x, const unsigned* table, unsigned* y) {
  __shared__ unsigned s[256];
  s[threadIdx.x] = table[threadIdx.x];
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned c = ~0u;
  for (int w = 0; w < 4; ++w) {
    c ^= x[4 * i + w];
    for (int k = 0; k < 4; ++k) c = c >> 8 ^ s[c & 255];
  }
  y[i] = c;
}
