__global__ void along_rows(float* a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int x = 1; x < n; ++x) a[i * n + x] += a[i * n + x - 1];
}

__global__ void down_columns(float* a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int y = 1; y < n; ++y) a[y * n + i] += a[(y - 1) * n + i];
}
