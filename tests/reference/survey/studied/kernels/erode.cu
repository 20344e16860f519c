__global__ void square(const unsigned char* a, unsigned char* b, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int least = 255;
  for (int v = max(y - 2, 0); v <= min(y + 2, n - 1); ++v)
    for (int u = max(x - 2, 0); u <= min(x + 2, n - 1); ++u) least = min(least, a[v * n + u]);
  b[y * n + x] = least;
}

__global__ void unrolled(const unsigned char* a, unsigned char* b, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 2 || y < 2 || x >= n - 2 || y >= n - 2) return;
  int least = 255;
  for (int v = -2; v <= 2; ++v)
    for (int u = -2; u <= 2; ++u) least = min(least, a[(y + v) * n + x + u]);
  b[y * n + x] = least;
}
