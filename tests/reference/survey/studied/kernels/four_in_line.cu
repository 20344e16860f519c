// Whether player 1 has four in a line on a board of 7 columns and 6 rows.
__device__ bool run_from(const char* board, int c, int r, int dc, int dr) {
  for (int k = 1; k < 4; k++) {
    c += dc, r += dr;
    if (c > 6 || r < 0 || r > 5 || board[c * 6 + r] != 1) return false;
  }
  return true;
}

__global__ void per_column(const char* boards, int* won, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= 7 * n) return;
  const char* board = boards + i / 7 * 42;
  int c = i % 7;
  for (int r = 0; r < 6; r++) {
    if (board[c * 6 + r] != 1) continue;
    if (run_from(board, c, r, 1, 0) || run_from(board, c, r, 0, 1) || run_from(board, c, r, 1, 1) ||
        run_from(board, c, r, 1, -1)) {
      atomicOr(&won[i / 7], 1);
      return;
    }
  }
}

__global__ void bitboard(const char* boards, int* won, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned long long own = 0, lines = 0;
  for (int k = 0; k < 42; ++k) own |= (unsigned long long)(boards[k * n + i] == 1) << (k + k / 6);
  const int steps[4] = {1, 6, 7, 8};
  for (int s : steps) {
    unsigned long long pairs = own & own >> s;
    lines |= pairs & pairs >> 2 * s;
  }
  won[i] = lines != 0;
}
