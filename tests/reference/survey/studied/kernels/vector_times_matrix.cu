__global__ void thread_column(const float* x, const float* a, float* y, int rows, int columns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int r = 0; r < rows; ++r) sum += x[r] * a[r * columns + i];
  y[i] = sum;
}

__global__ void split_rows(const float* x, const float* a, float* y, int rows, int columns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int r = blockIdx.y * 32; r < blockIdx.y * 32 + 32; ++r) sum += x[r] * a[r * columns + i];
  atomicAdd(&y[i], sum);
}
