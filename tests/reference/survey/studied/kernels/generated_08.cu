// A random mix of statements.
__global__ void mix(const float* x, float* y, int mask, int rounds) {
  __shared__ float s[256];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float a = x[i & mask], b = 0.5f, c = a / 8, d = t;
  unsigned p = i * 2654435761u, q = t;
  s[t] = a;
  __syncthreads();
  for (int k = 0; k < rounds; ++k) {
    a = __shfl_xor_sync(0xffffffff, d, 1);
    p = p * 1664525 + q;
    b += x[(2 * i + k) & mask];
    b = __expf(-fabsf(c));
    c = __expf(-fabsf(b));
  }
  y[i] = a + b + c + d + (p ^ q);
}
