// How many numbers below each value are coprime to it, by trial division.
__device__ void remove_factor(unsigned& rest, unsigned& result, unsigned d) {
  if (rest % d != 0) return;
  result -= result / d;
  while (rest % d == 0) rest /= d;
}

__global__ void every_divisor(const unsigned* values, unsigned* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned rest = values[i], result = rest;
  for (unsigned d = 2; d * d <= rest; ++d) remove_factor(rest, result, d);
  out[i] = rest > 1 ? result - result / rest : result;
}

__constant__ unsigned primes[25] = {2,  3,  5,  7,  11, 13, 17, 19, 23, 29, 31, 37, 41,
                                    43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97};

__global__ void primes_only(const unsigned* values, unsigned* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned rest = values[i], result = rest;
  for (int k = 0; k < 25 && primes[k] * primes[k] <= rest; ++k) remove_factor(rest, result, primes[k]);
  out[i] = rest > 1 ? result - result / rest : result;
}
