__global__ void plain(const double* a, const double* b, double* c, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  double v = 0;
  for (int k = 0; k < n; ++k) v += a[y * n + k] * b[k * n + x];
  c[y * n + x] = v;
}
__global__ void tiled(const double* a, const double* b, double* c, int n) {
  __shared__ double p[16][16], q[16][16];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int tx = threadIdx.x, ty = threadIdx.y;
  double v = 0;
  for (int m = 0; m < n; m += 16) {
    p[ty][tx] = a[y * n + m + tx];
    q[ty][tx] = b[(m + ty) * n + x];
    __syncthreads();
    for (int k = 0; k < 16; ++k) v += p[ty][k] * q[k][tx];
    __syncthreads();
  }
  c[y * n + x] = v;
}
