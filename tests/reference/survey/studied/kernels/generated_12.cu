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
    a += s[p & 255];
    q += unsigned(a);
    a += s[p & 255];
    q += unsigned(a);
    __syncthreads();
    s[t] = c;
    __syncthreads();
    __syncthreads();
    s[t] = a;
    __syncthreads();
    a += x[(2 * i + k) & mask];
    b += x[(2 * i + k) & mask];
    p += unsigned(a);
    c += s[q & 255];
    __syncthreads();
    s[t] = a;
    __syncthreads();
  }
  y[i] = a + b + c + d + (p ^ q);
}
