__global__ void row_major(const float* values, const int* columns, const int* lengths, const float* x, float* y,
                          int rows, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows) return;
  float sum = 0;
  for (int k = 0; k < lengths[i]; ++k) sum += values[i * width + k] * x[columns[i * width + k]];
  y[i] = sum;
}

__global__ void column_major(const float* values, const int* columns, const int* lengths, const float* x, float* y,
                             int rows) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows) return;
  float sum = 0;
  for (int k = 0; k < lengths[i]; ++k) sum += values[k * rows + i] * x[columns[k * rows + i]];
  y[i] = sum;
}
