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
    p = p * 1664525 + q;
    b = b * a + d;
    if (p & 16) d = b / (c * c + 1);
    q = p % (k + 3) + q;
    q = p % (k + 3) + q;
    q = p % (k + 3) + q;
    if (p & 16) d = b / (c * c + 1);
    if (q & 16) b = c / (d * d + 1);
    p = q % (k + 3) + p;
    q = p % (k + 3) + q;
  }
  y[i] = a + b + c + d + (p ^ q);
}
