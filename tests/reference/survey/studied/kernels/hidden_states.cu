// The cost of the likeliest path through four hidden states for each sequence of symbols.
__constant__ float move_cost[4][4] = {{0.2f, 2, 3, 3}, {2, 0.3f, 2, 3}, {3, 2, 0.3f, 2}, {2, 3, 2, 0.4f}};

__global__ void per_sequence(const unsigned char* symbols, const float* emit, unsigned char* back, float* cost,
                             int n, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float now[4] = {0, 0, 0, 0}, next[4];
  for (int t = 0; t < length; t++) {
    for (int s = 0; s < 4; s++) {
      int from = 0;
      for (int p = 1; p < 4; p++)
        if (now[p] + move_cost[p][s] < now[from] + move_cost[from][s]) from = p;
      next[s] = now[from] + move_cost[from][s] + emit[s * 20 + symbols[i * length + t]];
      back[(i * length + t) * 4 + s] = from;
    }
    for (int s = 0; s < 4; s++) now[s] = next[s];
  }
  for (int s = 0; s < 4; s++) cost[4 * i + s] = now[s];
}

__global__ void per_state(const unsigned char* __restrict__ symbols, const float* __restrict__ emit,
                          unsigned char* __restrict__ back, float* cost, int n, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int s = i % 4;
  float move[4], own = 0;
  for (int p = 0; p < 4; ++p) move[p] = move_cost[p][s];
  for (int t = 0; t < length; ++t) {
    float best = 1e30f;
    int from = 0;
    for (int p = 0; p < 4; ++p) {
      float c = __shfl_sync(~0u, own, p, 4) + move[p];
      if (c < best) best = c, from = p;
    }
    own = best + emit[s * 20 + symbols[t * n + i / 4]];
    back[t * 4 * n + i] = from;
  }
  cost[i] = own;
}
