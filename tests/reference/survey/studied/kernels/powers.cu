template <typename T>
__global__ void power(const unsigned* x, unsigned* y, unsigned modulus) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  T base = x[i] % modulus, v = 1;
  for (unsigned e = 100000 + i; e; e >>= 1) {
    if (e & 1) v = v * base % modulus;
    base = base * base % modulus;
  }
  y[i] = v;
}
