// C = AB - BA for square matrices.
__global__ void naive(const float* a, const float* b, float* c, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x] - b[y * n + k] * a[k * n + x];
  c[y * n + x] = sum;
}

__global__ void tiled(const float* a, const float* b, float* c, int n) {
  __shared__ float a_rows[16][16], b_rows[16][16], a_columns[16][16], b_columns[16][16];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int tx = threadIdx.x, ty = threadIdx.y;
  float sum = 0;
  for (int base = 0; base < n; base += 16) {
    a_rows[ty][tx] = a[y * n + base + tx];
    b_rows[ty][tx] = b[y * n + base + tx];
    a_columns[ty][tx] = a[(base + ty) * n + x];
    b_columns[ty][tx] = b[(base + ty) * n + x];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += a_rows[ty][k] * b_columns[k][tx] - b_rows[ty][k] * a_columns[k][tx];
    __syncthreads();
  }
  c[y * n + x] = sum;
}
