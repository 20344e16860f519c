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
    d = d * b + a;
    a = __shfl_xor_sync(0xffffffff, c, 1);
    d = fminf(d, a) + 1;
    __syncthreads();
    s[t] = b;
    __syncthreads();
    __syncthreads();
    s[t] = c;
    __syncthreads();
    __syncthreads();
    s[t] = a;
    __syncthreads();
    a = fminf(a, b) + 1;
    __syncthreads();
    s[t] = a;
    __syncthreads();
    __syncthreads();
    s[t] = d;
    __syncthreads();
    d = fminf(d, b) + 1;
    b = fminf(b, d) + 1;
    p = p * 1664525 + q;
  }
  y[i] = a + b + c + d + (p ^ q);
}
