// Stores the lower triangle of a matrix row after row, without gaps.
__global__ void square_grid(const double* matrix, double* packed, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (y < n && x <= y) packed[y * (y + 1) / 2 + x] = matrix[y * n + x];
}

__global__ void by_root(const double* matrix, double* packed, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n * (n + 1) / 2) return;
  int row = (sqrt(8.0 * i + 1) - 1) / 2;
  packed[i] = matrix[row * n + i - row * (row + 1) / 2];
}

__global__ void block_row(const double* matrix, double* packed, int n) {
  int row = blockIdx.x;
  for (int c = threadIdx.x; c <= row; c += blockDim.x) packed[row * (row + 1) / 2 + c] = matrix[row * n + c];
}
