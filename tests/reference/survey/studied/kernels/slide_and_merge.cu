// Slides the rows of 4 x 4 boards to the left; equal tiles merge and score.
__global__ void per_board(int* boards, int* score, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int r = 0; r < 4; r++) {
    int* row = boards + i * 16 + r * 4;
    int kept[4], count = 0, to = 0;
    for (int c = 0; c < 4; c++)
      if (row[c] != 0) kept[count++] = row[c];
    for (int c = 0; c < count; c++) {
      if (c + 1 < count && kept[c] == kept[c + 1]) {
        row[to++] = kept[c] + 1;
        score[i] += 2 << kept[c];
        c++;
      } else {
        row[to++] = kept[c];
      }
    }
    while (to < 4) row[to++] = 0;
  }
}

__global__ void per_row(unsigned* rows, int* score, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned in = i < 4 * n ? rows[i] : 0, out = 0, open = 0, shift = 0, points = 0;
  for (int c = 0; c < 4; ++c, in >>= 8) {
    unsigned tile = in & 255;
    if (tile == 0) continue;
    if (tile == open) out += 1u << (shift - 8), points += 2 << tile, open = 0;
    else out |= tile << shift, shift += 8, open = tile;
  }
  points += __shfl_xor_sync(~0u, points, 1);
  points += __shfl_xor_sync(~0u, points, 2);
  if (i >= 4 * n) return;
  rows[i] = out;
  if (i % 4 == 0) score[i / 4] += points;
}
