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
    q += unsigned(a);
    q = p % (k + 3) + q;
    p = q % (k + 3) + p;
    d += x[(q >> 8) & mask];
    p = q % (k + 3) + p;
    p = q % (k + 3) + p;
    p += unsigned(a);
    b += x[(p >> 8) & mask];
    c += x[(q >> 8) & mask];
    q += unsigned(d);
    q += unsigned(a);
  }
  y[i] = a + b + c + d + (p ^ q);
}
