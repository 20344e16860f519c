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
    if (q & 16) a = d / (b * b + 1);
    y[i] = d;
    p ^= q >> 3;
    if (q & 16) b = d / (a * a + 1);
    q ^= p >> 3;
  }
  y[i] = a + b + c + d + (p ^ q);
}
