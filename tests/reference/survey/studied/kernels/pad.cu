__global__ void by_output(const float* a, float* b, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n + 2 && y < n + 2) b[y * (n + 2) + x] = x > 0 && y > 0 && x <= n && y <= n ? a[(y - 1) * n + x - 1] : 0;
}

__global__ void block_row(const float* a, float* b, int n) {
  for (int x = threadIdx.x; x < n; x += blockDim.x) b[(blockIdx.x + 1) * (n + 2) + x + 1] = a[blockIdx.x * n + x];
}
