__global__ void plain(const float* a, float* b, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  int i = y * n + x;
  b[i] = 0.25f * (a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
}
