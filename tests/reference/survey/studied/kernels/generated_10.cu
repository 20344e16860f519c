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
    y[i] = b;
    y[i] = a;
    y[i] = b;
    y[i] = b;
    q ^= p >> 3;
    y[i] = b;
    y[i] = b;
    y[i] = b;
    if (q & 16) b = c / (d * d + 1);
    if (q & 16) a = b / (c * c + 1);
  }
  y[i] = a + b + c + d + (p ^ q);
}
