// The set of digits that each empty cell can still take.
__device__ bool allowed(const unsigned char* grid, int row, int column, int digit) {
  for (int k = 0; k < 9; k++) {
    if (grid[row * 9 + k] == digit || grid[k * 9 + column] == digit) return false;
    if (grid[(row / 3 * 3 + k / 3) * 9 + column / 3 * 3 + k % 3] == digit) return false;
  }
  return true;
}

__global__ void digit_by_digit(const unsigned char* grids, int* options) {
  const unsigned char* grid = grids + blockIdx.x * 81;
  int row = threadIdx.y, column = threadIdx.x;
  if (grid[row * 9 + column] != 0) return;
  for (int digit = 1; digit <= 9; digit++)
    if (allowed(grid, row, column, digit)) options[blockIdx.x * 81 + row * 9 + column] |= 1 << digit;
}

__global__ void used_masks(const unsigned char* grids, int* options) {
  __shared__ int used[3][27];
  int cell = threadIdx.x, at = (blockIdx.x * 3 + threadIdx.y) * 81 + cell, digit = grids[at];
  int row = cell / 9, column = 9 + cell % 9, box = 18 + cell / 27 * 3 + cell % 9 / 3;
  int* own = used[threadIdx.y];
  if (cell < 27) own[cell] = 0;
  __syncthreads();
  if (digit) atomicOr(&own[row], 1 << digit), atomicOr(&own[column], 1 << digit), atomicOr(&own[box], 1 << digit);
  __syncthreads();
  options[at] = digit ? 0 : ~(own[row] | own[column] | own[box]) & 1022;
}
