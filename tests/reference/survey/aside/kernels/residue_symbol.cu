// The Jacobi symbol (a / n) for odd n.
__global__ void by_division(const unsigned* tops, const unsigned* bottoms, signed char* symbols) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned n = bottoms[i], a = tops[i] % n;
  int sign = 1;
  while (a != 0) {
    for (; a % 2 == 0; a /= 2)
      if (n % 8 == 3 || n % 8 == 5) sign = -sign;
    if (a % 4 == 3 && n % 4 == 3) sign = -sign;
    unsigned rest = n % a;
    n = a;
    a = rest;
  }
  symbols[i] = n == 1 ? sign : 0;
}

__global__ void by_subtraction(const unsigned* tops, const unsigned* bottoms, signed char* symbols) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned n = bottoms[i], a = tops[i], flips = 0;
  while (a != 0) {
    int zeros = __ffs(a) - 1;
    a >>= zeros;
    flips ^= zeros & (n >> 1 ^ n >> 2);
    if (a < n) flips ^= (a & n) >> 1;
    unsigned low = min(a, n);
    a = max(a, n) - low;
    n = low;
  }
  symbols[i] = n != 1 ? 0 : flips & 1 ? -1 : 1;
}
