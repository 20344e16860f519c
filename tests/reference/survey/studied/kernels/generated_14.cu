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
    a += s[q & 255];
    c += x[(q >> 8) & mask];
    p = p * 1664525 + q;
    p = p * 1664525 + q;
    a += s[p & 255];
    d += x[(q >> 8) & mask];
    d += s[q & 255];
    b += x[(q >> 8) & mask];
    d += s[p & 255];
    q = q * 1664525 + p;
    c += s[q & 255];
    b += s[q & 255];
  }
  y[i] = a + b + c + d + (p ^ q);
}
