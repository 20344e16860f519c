__global__ void multiply(const float* a,
    const float* b, float* c, int n) {
  __shared__ float sa[32][32], sb[32][32];
  int x = threadIdx.x, y = 4 * threadIdx.y;
  int row = blockIdx.y * 32 + y;
  int col = blockIdx.x * 32 + x;
  float sums[4] = {}, p[4], q[4];
  for (int t = 0; t <= n; t += 32) {
    // Ask for the next pieces,
    for (int i = 0; i < 4 && t < n; ++i) {
      p[i] = a[(row + i) * n + t + x];
      q[i] = b[(t + y + i) * n + col];
    }
    // and meanwhile use the last ones.
    for (int k = 0; k < 32 && t > 0; ++k)
      for (int i = 0; i < 4; ++i)
        sums[i] += sa[y + i][k] * sb[k][x];
    __syncthreads();
    for (int i = 0; i < 4; ++i) {
      sa[y + i][x] = p[i];
      sb[y + i][x] = q[i];
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i)
    c[(row + i) * n + col] = sums[i];
}
