// c = a * b, and n is a multiple of 32.
// 16 x 16 threads make 32 x 32 elements.
//
// The result is right, but the quarters are
// made one by one. Make all four at once,
// with 2 x 2 sums in each thread, so that
// every value that is loaded is used twice.
__global__ void multiply(const float* a,
    const float* b, float* c, int n) {
  __shared__ float sa[16][16], sb[16][16];
  int x = threadIdx.x, y = threadIdx.y;
  for (int q = 0; q < 4; ++q) {
    int row = blockIdx.y * 32 + q / 2 * 16 + y;
    int col = blockIdx.x * 32 + q % 2 * 16 + x;
    float sum = 0;
    for (int t = 0; t < n; t += 16) {
      sa[y][x] = a[row * n + t + x];
      sb[y][x] = b[(t + y) * n + col];
      __syncthreads();
      for (int k = 0; k < 16; ++k)
        sum += sa[y][k] * sb[k][x];
      __syncthreads();
    }
    c[row * n + col] = sum;
  }
}
