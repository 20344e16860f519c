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
    c += x[(2 * i + k) & mask];
    b += x[(p >> 8) & mask];
    c += x[(p >> 8) & mask];
    c += x[(p >> 8) & mask];
    if (p & 16) b = c / (d * d + 1);
    if (p & 16) b = c / (a * a + 1);
    q = q * 1664525 + p;
    b += s[q & 255];
    if (p & 16) b = d / (a * a + 1);
    c += s[p & 255];
  }
  y[i] = a + b + c + d + (p ^ q);
}
