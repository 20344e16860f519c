// Each block topples its own 16 x 16 pile for a number of rounds.
__global__ void in_global(int* piles, int rounds) {
  int x = threadIdx.x, y = threadIdx.y, at = blockIdx.x * 256 + y * 16 + x;
  for (int r = 0; r < rounds; r++) {
    bool topples = piles[at] >= 4;
    __syncthreads();
    if (topples) {
      atomicSub(&piles[at], 4);
      if (x > 0) atomicAdd(&piles[at - 1], 1);
      if (x < 15) atomicAdd(&piles[at + 1], 1);
      if (y > 0) atomicAdd(&piles[at - 16], 1);
      if (y < 15) atomicAdd(&piles[at + 16], 1);
    }
    __syncthreads();
  }
}

__global__ void in_shared(int* piles, int rounds) {
  __shared__ int falls[18][18];
  int x = threadIdx.x + 1, y = threadIdx.y + 1, t = threadIdx.y * 16 + threadIdx.x;
  if (t < 18) falls[0][t] = falls[17][t] = 0;
  if (t < 16) falls[t + 1][0] = falls[t + 1][17] = 0;
  int grains = piles[blockIdx.x * 256 + t];
  for (int r = 0; r < rounds; ++r) {
    int topples = falls[y][x] = grains >= 4;
    if (!__syncthreads_or(topples)) break;
    grains += falls[y][x - 1] + falls[y][x + 1] + falls[y - 1][x] + falls[y + 1][x] - 4 * topples;
    __syncthreads();
  }
  piles[blockIdx.x * 256 + t] = grains;
}
