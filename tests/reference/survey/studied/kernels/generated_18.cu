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
    c = float(double(b) * 0.3 + 0.1);
    a += x[(i + k * 4096) & mask];
    a += x[(p >> 8) & mask];
    c = float(double(a) * 0.3 + 0.1);
    c = float(double(d) * 0.3 + 0.1);
    d += x[(i + k * 4096) & mask];
  }
  y[i] = a + b + c + d + (p ^ q);
}
