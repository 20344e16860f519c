// All the rows' first entries come first,
// then all their second ones, and so on.
__global__ void multiply(const int* starts,
    const int* columns, const float* values,
    const float* x, float* y) {
  int rows = gridDim.x * 32;
  int row = blockIdx.x * 32 + threadIdx.x;
  int length = starts[row + 1] - starts[row];
  float sum = 0;
  for (int k = 0; k < length; ++k) {
    float a = values[k * rows + row];
    sum += a * x[columns[k * rows + row]];
  }
  y[row] = sum;
}
