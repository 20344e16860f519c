// Fills each missing line along the direction in which its two neighbours agree best.
__global__ void every_line(const unsigned char* field, unsigned char* frame, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= 2 * h) return;
  int row = y / 2;
  if (y % 2 == 0 || row == h - 1) {
    frame[y * w + x] = field[row * w + x];
    return;
  }
  int best = 256;
  for (int d = -2; d <= 2; d++) {
    if (x - abs(d) < 0 || x + abs(d) >= w) continue;
    int above = field[row * w + x + d], below = field[(row + 1) * w + x - d];
    if (abs(above - below) < best) {
      best = abs(above - below);
      frame[y * w + x] = (above + below) / 2;
    }
  }
}

__global__ void line_pairs(const unsigned char* field, unsigned char* frame, int w, int h) {
  extern __shared__ unsigned char above[];
  unsigned char* below = above + w;
  int row = blockIdx.x;
  for (int x = threadIdx.x; x < w; x += blockDim.x) {
    above[x] = field[row * w + x];
    below[x] = field[min(row + 1, h - 1) * w + x];
  }
  __syncthreads();
  for (int x = threadIdx.x; x < w; x += blockDim.x) {
    int reach = row == h - 1 ? 0 : min(x, w - 1 - x), best = 256, value = 0;
    for (int d = -2; d <= 2; ++d) {
      int step = abs(d) <= reach ? d : 0, p = above[x + step], q = below[x - step];
      if (abs(p - q) < best) best = abs(p - q), value = (p + q) / 2;
    }
    frame[2 * row * w + x] = above[x];
    frame[(2 * row + 1) * w + x] = value;
  }
}
