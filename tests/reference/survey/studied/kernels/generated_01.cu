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
    q = p % (k + 3) + q;
    if (q & 16) c = d / (b * b + 1);
    p = q % (k + 3) + p;
    d = float(double(c) * 0.3 + 0.1);
    d = fminf(d, b) + 1;
    p = q % (k + 3) + p;
    q = q * 1664525 + p;
    p = q % (k + 3) + p;
    p = p * 1664525 + q;
    p = p * 1664525 + q;
    q = q * 1664525 + p;
    c = __expf(-fabsf(d));
    p = q % (k + 3) + p;
    b = fminf(b, a) + 1;
    q = q * 1664525 + p;
  }
  y[i] = a + b + c + d + (p ^ q);
}
