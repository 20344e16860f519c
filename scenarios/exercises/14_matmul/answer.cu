// Four values from shared memory make four
// products, for sums that are in registers.
__global__ void multiply(const float* a,
    const float* b, float* c, int n) {
  __shared__ float sa[32][16], sb[16][32];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * 32 + y;
  int col = blockIdx.x * 32 + x;
  float sums[2][2] = {};
  for (int t = 0; t < n; t += 16) {
    for (int h = 0; h < 32; h += 16) {
      sa[y + h][x] = a[(row + h) * n + t + x];
      sb[y][x + h] = b[(t + y) * n + col + h];
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      for (int i = 0; i < 2; ++i)
        for (int j = 0; j < 2; ++j)
          sums[i][j] += sa[y + 16 * i][k]
                      * sb[k][x + 16 * j];
    __syncthreads();
  }
  for (int i = 0; i < 2; ++i)
    for (int j = 0; j < 2; ++j)
      c[(row + 16 * i) * n + col + 16 * j] =
          sums[i][j];
}
