// The inverse of each value modulo a prime below 65536.
__global__ void euclid(const int* values, int* inverses, int prime, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int a = prime, b = values[i], before = 0, now = 1;
  while (b > 1) {
    int quotient = a / b, rest = a - quotient * b, next = before - quotient * now;
    a = b, b = rest;
    before = now, now = next;
  }
  inverses[i] = now < 0 ? now + prime : now;
}

__global__ void fermat(const int* values, int* inverses, int prime, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned base = values[i], result = 1;
  for (int exponent = prime - 2; exponent > 0; exponent /= 2) {
    if (exponent % 2) result = result * base % prime;
    base = base * base % prime;
  }
  inverses[i] = result;
}
