// Adds numbers of 16 words each.
__global__ void thread_number(const unsigned* a, const unsigned* b, unsigned* c) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * 16;
  unsigned long long carry = 0;
  for (int k = first; k < first + 16; ++k) {
    carry = (carry >> 32) + a[k] + b[k];
    c[k] = carry;
  }
}

__global__ void thread_word(const unsigned* a, const unsigned* b, unsigned* c) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sum = a[i] + b[i];
  unsigned makes = __ballot_sync(~0u, sum < a[i]) & 0x7fff7fff, passes = __ballot_sync(~0u, sum == ~0u) & 0x7fff7fff;
  c[i] = sum + ((2 * makes + passes ^ passes) >> i % 32 & 1);
}
