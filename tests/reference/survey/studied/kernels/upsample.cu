__global__ void by_output(const float* a, float* b, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  b[y * 2 * n + x] = a[y / 2 * n + x / 2];
}

__global__ void by_input(const float* a, float* b, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float v = a[y * n + x];
  for (int k = 0; k < 4; ++k) b[(2 * y + k / 2) * 2 * n + 2 * x + k % 2] = v;
}
