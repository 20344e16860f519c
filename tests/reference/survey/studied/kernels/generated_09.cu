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
    b = b * d + c;
    q += __popc(p);
    q = p % (k + 3) + q;
    c = float(double(b) * 0.3 + 0.1);
    __syncthreads();
    s[t] = d;
    __syncthreads();
    b = float(double(a) * 0.3 + 0.1);
    q += __popc(p);
    p = q % (k + 3) + p;
    a = a * c + d;
    b = b * d + c;
    __syncthreads();
    s[t] = b;
    __syncthreads();
    q += __popc(p);
  }
  y[i] = a + b + c + d + (p ^ q);
}
