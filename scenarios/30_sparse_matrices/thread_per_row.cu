// y = A * x, with a thread for each row.
__global__ void multiply(const int* starts,
    const int* columns, const float* values,
    const float* x, float* y) {
  int row = blockIdx.x * 32 + threadIdx.x;
  int end = starts[row + 1];
  float sum = 0;
  for (int k = starts[row]; k < end; ++k) {
    float a = values[k];
    sum += a * x[columns[k]];
  }
  y[row] = sum;
}
