// Block b runs the one-dimensional automaton number b % 256 on a ring of 256 cells.
__global__ void cell_each(const unsigned char* start, unsigned char* history, int steps) {
  __shared__ int cells[256];
  int t = threadIdx.x, rule = blockIdx.x % 256;
  cells[t] = start[blockIdx.x * 256 + t];
  for (int s = 0; s < steps; s++) {
    __syncthreads();
    int pattern = 4 * cells[(t + 255) % 256] + 2 * cells[t] + cells[(t + 1) % 256];
    __syncthreads();
    cells[t] = rule >> pattern & 1;
    history[(blockIdx.x * steps + s) * 256 + t] = cells[t];
  }
}

__global__ void word_each(const unsigned* start, unsigned* history, int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int ring = i / 8, word = i % 8;
  unsigned cells = start[i];
  for (int s = 0; s < steps; ++s) {
    unsigned left = cells << 1 | __shfl_sync(~0u, cells, word + 7, 8) >> 31;
    unsigned right = cells >> 1 | __shfl_sync(~0u, cells, word + 1, 8) << 31, next = 0;
    for (int p = 0; p < 8; ++p)
      if (ring >> p & 1) next |= (p & 4 ? left : ~left) & (p & 2 ? cells : ~cells) & (p & 1 ? right : ~right);
    history[(ring * steps + s) * 8 + word] = cells = next;
  }
}
