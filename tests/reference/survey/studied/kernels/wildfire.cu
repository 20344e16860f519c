enum { BARE, TREE, FIRE, ASH };

__device__ unsigned dice(unsigned cell) {
  cell *= 2246821939u;
  return (cell ^ cell >> 15) * 374761471u >> 24;
}

__global__ void by_state(const int* now, int* next, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  int at = x * n + y;
  switch (now[at]) {
    case BARE: next[at] = dice(at) < 8 ? TREE : BARE; break;
    case FIRE: next[at] = ASH; break;
    case ASH: next[at] = BARE; break;
    case TREE:
      next[at] = TREE;
      if ((x > 0 && now[at - n] == FIRE) || (x < n - 1 && now[at + n] == FIRE) || (y > 0 && now[at - 1] == FIRE) ||
          (y < n - 1 && now[at + 1] == FIRE))
        if (dice(at) < 200) next[at] = FIRE;
  }
}

__global__ void by_rows(const unsigned char* __restrict__ now, unsigned char* next, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  int at = y * n + x, own = now[at], roll = dice(at);
  bool hot = (now[at - (x > 0)] == FIRE) | (now[at + (x < n - 1)] == FIRE) | (now[y > 0 ? at - n : at] == FIRE) |
             (now[y < n - 1 ? at + n : at] == FIRE);
  bool advance = own == BARE ? roll < 8 : own == TREE ? hot && roll < 200 : true;
  next[at] = (own + advance) & 3;
}
