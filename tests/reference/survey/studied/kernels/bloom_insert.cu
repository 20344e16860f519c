// Sets four bits of a filter for each key: anywhere, or all in one word.
__device__ unsigned long long hash(unsigned long long key) {
  key *= 0x8d2f4a61c5b7e393ull;
  key ^= key >> 29;
  key *= 0x5a7c3e91d4f6b82dull;
  return key ^ key >> 32;
}

__global__ void scattered(const unsigned long long* keys, unsigned* filter, unsigned bits, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned long long h = hash(keys[i]);
  for (unsigned k = 0; k < 4; ++k) {
    unsigned bit = (unsigned(h) + k * unsigned(h >> 32)) % bits;
    atomicOr(&filter[bit / 32], 1u << bit % 32);
  }
}

__global__ void one_word(const unsigned long long* keys, unsigned long long* filter, unsigned bits, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned long long h = hash(keys[i]), mask = 0;
  for (int k = 0; k < 4; ++k) mask |= 1ull << (h >> 6 * k & 63);
  atomicOr(&filter[__umulhi(h >> 32, bits / 64)], mask);
}
