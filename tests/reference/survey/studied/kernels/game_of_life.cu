// One generation on a board whose edges wrap around.
__global__ void direct(const unsigned char* board, unsigned char* next, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int around = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx)
      if (dx != 0 || dy != 0) around += board[(y + dy + n) % n * n + (x + dx + n) % n];
  next[y * n + x] = around == 3 || (around == 2 && board[y * n + x]);
}

__global__ void with_halo(const unsigned char* board, unsigned char* next, int n) {
  __shared__ unsigned char tile[16][32];
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 30 + tx - 1, y = blockIdx.y * 14 + ty - 1;
  int column = x < 0 ? n - 1 : x >= n ? x - n : x, row = y < 0 ? n - 1 : y >= n ? y - n : y;
  tile[ty][tx] = board[row * n + column];
  __syncthreads();
  if (tx == 0 || tx == 31 || ty == 0 || ty == 15 || x >= n || y >= n) return;
  int around = -tile[ty][tx];
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx) around += tile[ty + dy][tx + dx];
  next[y * n + x] = around == 3 || (around == 2 && tile[ty][tx]);
}
