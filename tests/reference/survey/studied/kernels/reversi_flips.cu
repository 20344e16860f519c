// For each empty square, the number of discs that a move there would turn over.
__constant__ int step_x[8] = {1, 1, 0, -1, -1, -1, 0, 1}, step_y[8] = {0, 1, 1, 1, 0, -1, -1, -1};

__global__ void walking(const int* boards, int* flips) {
  const int* board = boards + blockIdx.x * 64;
  int own = threadIdx.y * 8 + threadIdx.x;
  if (board[own] != 0) return;
  for (int d = 0; d < 8; d++) {
    int x = threadIdx.x + step_x[d], y = threadIdx.y + step_y[d], passed = 0;
    while (x >= 0 && x < 8 && y >= 0 && y < 8) {
      if (board[y * 8 + x] == 1) flips[blockIdx.x * 64 + own] += passed;
      if (board[y * 8 + x] != 2) break;
      passed++;
      x += step_x[d];
      y += step_y[d];
    }
  }
}

__global__ void bordered(const int* boards, int* flips) {
  __shared__ char all[4][100];
  char* board = all[threadIdx.y];
  int t = threadIdx.x, at = (blockIdx.x * 4 + threadIdx.y) * 64 + t, own = t / 8 * 10 + t % 8 + 11, total = 0;
  for (int k = t; k < 100; k += 64) board[k] = 0;
  __syncthreads();
  board[own] = boards[at];
  __syncthreads();
  const int steps[8] = {1, 11, 10, 9, -1, -11, -10, -9};
  if (board[own] == 0)
    for (int step : steps) {
      int k = 1;
      while (k < 8 && board[own + k * step] == 2) ++k;
      if (board[own + k * step] == 1) total += k - 1;
    }
  flips[at] = total;
}
