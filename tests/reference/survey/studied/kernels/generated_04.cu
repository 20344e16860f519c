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
    q += unsigned(b);
    q = q * 1664525 + p;
    p += unsigned(a);
    q = q * 1664525 + p;
    p += unsigned(a);
    a += s[(t + k) & 255];
    p += unsigned(c);
    b += s[(t + k) & 255];
    p += unsigned(d);
    a += s[(t + k) & 255];
    q = q * 1664525 + p;
    p += unsigned(c);
    p += unsigned(c);
    p += unsigned(b);
  }
  y[i] = a + b + c + d + (p ^ q);
}
