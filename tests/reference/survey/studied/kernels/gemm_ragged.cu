// C = alpha A B + beta C, for sizes that are no multiple of the tile.
template <int ROWS>
__global__ void tiled(const float* a, const float* b, float* c, int m, int n, int depth, float alpha, float beta) {
  __shared__ float left[32][32], right[32][32];
  int tx = threadIdx.x, first = threadIdx.y * ROWS, top = blockIdx.y * 32, column = blockIdx.x * 32 + tx;
  float sum[ROWS] = {};
  for (int base = 0; base < depth; base += 32) {
    for (int j = 0; j < ROWS; ++j) {
      int r = first + j;
      left[r][tx] = top + r < m && base + tx < depth ? a[(top + r) * depth + base + tx] : 0;
      right[r][tx] = base + r < depth && column < n ? b[(base + r) * n + column] : 0;
    }
    __syncthreads();
    for (int k = 0; k < 32; ++k) {
      float v = right[k][tx];
      for (int j = 0; j < ROWS; ++j) sum[j] += left[first + j][k] * v;
    }
    __syncthreads();
  }
  for (int j = 0; j < ROWS; ++j) {
    int row = top + first + j;
    if (row < m && column < n) c[row * n + column] = alpha * sum[j] + beta * c[row * n + column];
  }
}
