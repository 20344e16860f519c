// Counts every word of k bases.
__global__ void each_position(const unsigned char* bases, unsigned* counts, int k, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned word = 0;
  for (int j = 0; j < k; ++j) word = word << 2 | (bases[i + j] >> 1 & 3);
  atomicAdd(&counts[word], 1);
}

__global__ void rolling(const unsigned char* bases, unsigned* counts, int k, int n) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
  if (first >= n) return;
  unsigned word = 0, mask = (1u << 2 * k) - 1;
  for (int j = 0; j < k - 1; ++j) word = word << 2 | (bases[first + j] >> 1 & 3);
  for (int at = first; at < min(first + 8, n); ++at) {
    word = (word << 2 | (bases[at + k - 1] >> 1 & 3)) & mask;
    atomicAdd(&counts[word], 1);
  }
}
