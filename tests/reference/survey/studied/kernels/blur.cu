__global__ void plain(const unsigned char* a, unsigned char* b, int n, int r) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int sum = 0, count = 0;
  for (int v = y - r; v <= y + r; ++v)
    for (int u = x - r; u <= x + r; ++u)
      if (v >= 0 && v < n && u >= 0 && u < n) {
        sum += a[v * n + u];
        ++count;
      }
  b[y * n + x] = sum / count;
}
__global__ void clamped(const unsigned char* a, unsigned char* b, int n, int r) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int sum = 0;
  for (int v = -2; v <= 2; ++v)
    for (int u = -2; u <= 2; ++u) sum += a[min(max(y + v, 0), n - 1) * n + min(max(x + u, 0), n - 1)];
  b[y * n + x] = sum / 25;
}
