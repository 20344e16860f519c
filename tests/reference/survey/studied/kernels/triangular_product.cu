// C = L B, where only the lower triangle of L counts.
__global__ void direct(const double* l, const double* b, double* c, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  double sum = 0;
  for (int k = 0; k <= y; ++k) sum += l[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

__global__ void tiled(const double* l, const double* b, double* c, int n) {
  __shared__ double left[16][16], right[16][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  double sum = 0;
  for (int base = 0; base <= blockIdx.y * 16; base += 16) {
    left[ty][tx] = base + tx <= y ? l[y * n + base + tx] : 0;
    right[ty][tx] = b[(base + ty) * n + x];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += left[ty][k] * right[k][tx];
    __syncthreads();
  }
  c[y * n + x] = sum;
}
