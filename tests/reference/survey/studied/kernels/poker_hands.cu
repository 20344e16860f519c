// Ranks five-card hands dealt from several decks and counts each kind.
__device__ int kind_of(int most, int ranks, bool straight, bool flush) {
  if (straight && flush) return 8;
  if (most >= 4) return 7;
  if (ranks == 2) return 6;
  if (flush) return 5;
  if (straight) return 4;
  if (most == 3) return 3;
  return 5 - ranks;
}

__global__ void tallies(const int* cards, int* kinds, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int of_rank[13] = {0}, most = 0, ranks = 0, run = 0;
  bool flush = true, straight = false;
  for (int k = 0; k < 5; k++) {
    of_rank[cards[5 * i + k] / 4]++;
    if (cards[5 * i + k] % 4 != cards[5 * i] % 4) flush = false;
  }
  for (int r = 0; r < 13; r++) {
    if (of_rank[r] > most) most = of_rank[r];
    if (of_rank[r] > 0) ranks++, run++;
    else run = 0;
    if (run == 5) straight = true;
  }
  atomicAdd(&kinds[kind_of(most, ranks, straight, flush)], 1);
}

__global__ void bit_sets(const unsigned char* cards, int* kinds, int n) {
  __shared__ int own[9];
  if (threadIdx.x < 9) own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    unsigned once = 0, twice = 0, thrice = 0, more = 0, suits = 0;
    for (int k = 0; k < 5; ++k) {
      unsigned card = cards[k * n + i], bit = 1 << card / 4;
      more |= thrice & bit, thrice |= twice & bit, twice |= once & bit, once |= bit;
      suits |= 1 << card % 4;
    }
    int most = more ? 4 : thrice ? 3 : 2;
    atomicAdd(&own[kind_of(most, __popc(once), once == 31 * (once & -once), __popc(suits) == 1)], 1);
  }
  __syncthreads();
  if (threadIdx.x < 9) atomicAdd(&kinds[threadIdx.x], own[threadIdx.x]);
}
