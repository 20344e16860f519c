// Each group of 64 routed tokens is multiplied by the matrix of its expert
__global__ void columns(const float* x, const int* token, const int* expert, const float* w, float* y, int n, int d) {
  __shared__ float xs[64][8], ws[8][64];
  int t = threadIdx.x, col = t % 64, strip = t / 64, top = blockIdx.x * 64;
  x += token[top + t / 8] * d + t % 8;
  w += (expert[blockIdx.x] * d + strip) * n + blockIdx.y * 64 + col;
  float sum[8] = {};
  for (int base = 0; base < d; base += 8) {
    xs[t / 8][t % 8] = x[base];
    ws[strip][col] = w[base * n];
    __syncthreads();
    for (int k = 0; k < 8; ++k)
      for (int r = 0; r < 8; ++r) sum[r] += xs[strip * 8 + r][k] * ws[k][col];
    __syncthreads();
  }
  for (int r = 0; r < 8; ++r) y[(top + strip * 8 + r) * n + blockIdx.y * 64 + col] = sum[r];
}

__global__ void patches(const float* x, const int* token, const int* expert, const float* w, float* y, int n, int d) {
  __shared__ float xs[64][17], ws[16][64];
  int tx = threadIdx.x, ty = threadIdx.y, top = blockIdx.x * 64, left = blockIdx.y * 64, rows[4];
  for (int r = 0; r < 4; ++r) rows[r] = token[top + ty + 16 * r];
  w += expert[blockIdx.x] * d * n + left;
  float sum[4][4] = {};
  for (int base = 0; base < d; base += 16) {
    for (int r = 0; r < 4; ++r) {
      xs[ty + 16 * r][tx] = x[rows[r] * d + base + tx];
      ws[ty][tx + 16 * r] = w[(base + ty) * n + tx + 16 * r];
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      for (int r = 0; r < 4; ++r)
        for (int c = 0; c < 4; ++c) sum[r][c] += xs[ty + 16 * r][k] * ws[k][tx + 16 * c];
    __syncthreads();
  }
  for (int r = 0; r < 4; ++r)
    for (int c = 0; c < 4; ++c) y[(top + ty + 16 * r) * n + left + tx + 16 * c] = sum[r][c];
}
