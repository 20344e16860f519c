// A thread makes 4 elements of a column.
__global__ void multiply(const float* a,
    const float* b, float* c, int n) {
  __shared__ float sa[32][32], sb[32][32];
  int x = threadIdx.x, y = 4 * threadIdx.y;
  int row = blockIdx.y * 32 + y;
  int col = blockIdx.x * 32 + x;
  float sums[4] = {};
  for (int t = 0; t < n; t += 32) {
    for (int i = 0; i < 4; ++i) {
      sa[y + i][x] = a[(row + i) * n + t + x];
      sb[y + i][x] = b[(t + y + i) * n + col];
    }
    __syncthreads();
    for (int k = 0; k < 32; ++k)
      for (int i = 0; i < 4; ++i)
        sums[i] += sa[y + i][k] * sb[k][x];
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i)
    c[(row + i) * n + col] = sums[i];
}
