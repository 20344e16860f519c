// Divides many long numbers, most significant limb first, each by its own one-limb divisor.
__global__ void number_major(const unsigned* numbers, const unsigned* divisors, unsigned* out, int limbs, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned long long rest = 0;
  for (int k = 0; k < limbs; ++k) {
    rest = rest << 32 | numbers[i * limbs + k];
    out[i * limbs + k] = rest / divisors[i];
    rest %= divisors[i];
  }
}

__global__ void limb_major(const unsigned* __restrict__ numbers, const unsigned* divisors, unsigned* __restrict__ out,
                           int limbs, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned long long rest = 0, divisor = divisors[i];
  for (int k = 0; k < limbs; ++k) {
    rest = rest << 32 | numbers[k * n + i];
    out[k * n + i] = rest / divisor;
    rest %= divisor;
  }
}
