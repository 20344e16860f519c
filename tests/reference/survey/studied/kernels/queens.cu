// Each thread is given the queens of the first three rows of a board of eight.
__global__ void with_a_stack(int* counts, int size) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int column[12] = {i % size, i / size % size, i / size / size % size}, count = 0;
  auto is_safe = [&](int row) {
    for (int above = 0; above < row; ++above)
      if (column[above] == column[row] || abs(column[above] - column[row]) == row - above) return false;
    return true;
  };
  if (!is_safe(1) || !is_safe(2)) return;
  for (int row = 3; row >= 3;) {
    if (column[row] == size) {
      ++column[--row];
    } else if (!is_safe(row)) {
      ++column[row];
    } else if (row == size - 1) {
      ++count, ++column[row];
    } else {
      column[++row] = 0;
    }
  }
  counts[i] = count;
}
