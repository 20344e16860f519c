// The lanes take every 32nd entry of the
// row, and then add up their sums.
__global__ void multiply(const int* starts,
    const int* columns, const float* values,
    const float* x, float* y) {
  int row = blockIdx.x, lane = threadIdx.x;
  int end = starts[row + 1];
  float sum = 0;
  for (int k = starts[row] + lane; k < end;
       k += 32)
    sum += values[k] * x[columns[k]];
  for (int gap = 16; gap > 0; gap /= 2)
    sum += __shfl_down_sync(~0u, sum, gap);
  if (lane == 0) y[row] = sum;
}
