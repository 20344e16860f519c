// y += A x for a matrix held as entries sorted by row.
__global__ void each_entry(const int* rows, const int* columns, const float* values, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&y[rows[i]], values[i] * x[columns[i]]);
}

__global__ void warp_runs(const int* rows, const int* columns, const float* values, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % 32, row = rows[i];
  float sum = values[i] * x[columns[i]];
  for (int step = 1; step < 32; step *= 2) {
    float other = __shfl_up_sync(~0u, sum, step);
    int other_row = __shfl_up_sync(~0u, row, step);
    if (lane >= step && other_row == row) sum += other;
  }
  int next_row = __shfl_down_sync(~0u, row, 1);
  if (lane == 31 || next_row != row) atomicAdd(&y[row], sum);
}
