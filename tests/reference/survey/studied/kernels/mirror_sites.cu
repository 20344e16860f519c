// Around each gap in a genome, how far the two sides pair with each other; also the longest such reach.
__device__ bool pairs(char a, char b) {
  if (a == 'A') return b == 'T';
  if (a == 'T') return b == 'A';
  if (a == 'C') return b == 'G';
  return b == 'C';
}

__global__ void expanding(const char* dna, int* reach, int* longest, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  reach[i] = 0;
  while (reach[i] < 16 && i - reach[i] > 0 && i + reach[i] < n && pairs(dna[i - reach[i] - 1], dna[i + reach[i]]))
    reach[i]++;
  if (reach[i] >= 2) atomicMax(longest, reach[i]);
}

__global__ void staged(const char* dna, int* reach, int* longest, int n) {
  __shared__ char code[512 + 32];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = threadIdx.x; k < 544; k += 512) {
    int at = blockIdx.x * 512 + k - 16;
    code[k] = at >= 0 && at < n ? dna[at] >> 1 & 3 : 8;
  }
  __syncthreads();
  int r = 0;
  while (r < 16 && (code[threadIdx.x + 15 - r] ^ code[threadIdx.x + 16 + r]) == 2) ++r;
  if (i < n) reach[i] = r;
  r = __reduce_max_sync(~0u, r);
  if (threadIdx.x % 32 == 0 && r >= 2) atomicMax(longest, r);
}
