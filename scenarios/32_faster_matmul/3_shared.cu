// The block fetches 32 x 32 pieces together.
__global__ void multiply(const float* a,
    const float* b, float* c, int n) {
  __shared__ float sa[32][32], sb[32][32];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * 32 + y;
  int col = blockIdx.x * 32 + x;
  float sum = 0;
  for (int t = 0; t < n; t += 32) {
    sa[y][x] = a[row * n + t + x];
    sb[y][x] = b[(t + y) * n + col];
    __syncthreads();
    for (int k = 0; k < 32; ++k)
      sum += sa[y][k] * sb[k][x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}
