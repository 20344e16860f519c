__global__ void per_element(const float* a, const float* b, float* c, int rows, int columns) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < columns && y < rows) c[y * columns + x] = a[y * columns + x] + b[y * columns + x];
}

__global__ void per_row(const float* a, const float* b, float* c, int rows, int columns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows) return;
  for (int x = 0; x < columns; ++x) c[i * columns + x] = a[i * columns + x] + b[i * columns + x];
}
