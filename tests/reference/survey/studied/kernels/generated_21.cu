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
    c = __expf(-fabsf(b));
    b = b * d + c;
    d = __expf(-fabsf(a));
    a += s[(t + k) & 255];
    b += x[(2 * i + k) & mask];
    y[i] = a;
    b += x[(2 * i + k) & mask];
    b = __expf(-fabsf(a));
    a += s[(t + k) & 255];
    d += x[(2 * i + k) & mask];
    b += x[(2 * i + k) & mask];
    c += s[(t + k) & 255];
    y[i] = b;
    d = __expf(-fabsf(a));
  }
  y[i] = a + b + c + d + (p ^ q);
}
