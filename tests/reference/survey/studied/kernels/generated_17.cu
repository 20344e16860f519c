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
    y[i] = d;
    y[i] = c;
    c += x[(i + k * 4096) & mask];
    p += __popc(q);
    __syncthreads();
    s[t] = c;
    __syncthreads();
    y[i] = b;
    p = p * 1664525 + q;
    b += x[(i + k * 4096) & mask];
    __syncthreads();
    s[t] = a;
    __syncthreads();
    q = q * 1664525 + p;
    __syncthreads();
    s[t] = d;
    __syncthreads();
    y[i] = c;
    d += x[(i + k * 4096) & mask];
    p += __popc(q);
    p = p * 1664525 + q;
  }
  y[i] = a + b + c + d + (p ^ q);
}
