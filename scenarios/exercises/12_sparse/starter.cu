// y = A * x, for a matrix in CSR. A block
// is one warp, and has one row, which may
// be empty or longer than 32.
//
// The result is right, but one lane does
// all the work. Share it among all 32.
__global__ void multiply(const int* starts,
    const int* columns, const float* values,
    const float* x, float* y) {
  int row = blockIdx.x;
  if (threadIdx.x != 0) return;
  int end = starts[row + 1];
  float sum = 0;
  for (int k = starts[row]; k < end; ++k)
    sum += values[k] * x[columns[k]];
  y[row] = sum;
}
