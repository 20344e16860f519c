__global__ void by_output(const float* a, const float* b, float* c, int n, int m) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  c[y * n * m + x] = a[y / m * n + x / m] * b[y % m * m + x % m];
}

__global__ void block_element(const float* a, const float* b, float* c, int n, int m) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  c[y * n * m + x] = a[blockIdx.y * n + blockIdx.x] * b[threadIdx.y * m + threadIdx.x];
}
