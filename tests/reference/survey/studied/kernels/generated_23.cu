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
    b = b * d + a;
    b += x[(i + k * 4096) & mask];
    a += x[(2 * i + k) & mask];
    d += x[(2 * i + k) & mask];
    b += x[(i + k * 4096) & mask];
    b += s[p & 255];
    c = c * a + b;
    a += s[p & 255];
    a += s[p & 255];
    c += x[(2 * i + k) & mask];
    b = b * c + a;
  }
  y[i] = a + b + c + d + (p ^ q);
}
