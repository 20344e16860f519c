// A signature of each document: the least hash of its tokens under each of 64 hash functions.
__global__ void prime_modulus(const unsigned* tokens, const uint2* seeds, unsigned* out, int length, unsigned prime) {
  uint2 seed = seeds[threadIdx.x];
  unsigned least = ~0u;
  for (int k = 0; k < length; ++k) {
    unsigned long long product = (unsigned long long)seed.x * tokens[blockIdx.x * length + k] + seed.y;
    least = min(least, unsigned(product % prime));
  }
  out[blockIdx.x * 64 + threadIdx.x] = least;
}

__global__ void multiply_shift(const unsigned* tokens, const uint2* seeds, unsigned* out, int length) {
  extern __shared__ unsigned document[];
  for (int k = threadIdx.x; k < length; k += 64) document[k] = tokens[blockIdx.x * length + k];
  __syncthreads();
  uint2 seed = seeds[threadIdx.x];
  unsigned long long factor = (unsigned long long)seed.x << 32 | seed.y | 1;
  unsigned least = ~0u;
  for (int k = 0; k < length; ++k) least = min(least, unsigned(factor * document[k] >> 32));
  out[blockIdx.x * 64 + threadIdx.x] = least;
}
