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
    y[i] = a;
    if (q & 16) d = b / (a * a + 1);
    if (p & 16) a = d / (b * b + 1);
    y[i] = b;
    d = d * b + a;
    if (q & 16) c = a / (b * b + 1);
    if (p & 16) d = c / (b * b + 1);
    if (q & 16) d = b / (a * a + 1);
    y[i] = b;
    c = c * a + d;
    b = b * d + c;
    if (p & 16) c = d / (b * b + 1);
    y[i] = d;
    c = c * b + a;
    y[i] = a;
  }
  y[i] = a + b + c + d + (p ^ q);
}
