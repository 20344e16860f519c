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
    d += s[q & 255];
    a += s[p & 255];
    p += unsigned(d);
    c += s[p & 255];
    c += s[p & 255];
    q += unsigned(c);
    q = q * 1664525 + p;
    c += s[p & 255];
  }
  y[i] = a + b + c + d + (p ^ q);
}
