// Scales the columns of a CSR matrix, then divides each row by its largest entry.
__global__ void thread_row(const int* start, const int* column, const double* scale, double* value, int rows) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows) return;
  int begin = start[i], end = start[i + 1];
  double top = 1e-30;
  for (int e = begin; e < end; ++e) top = fmax(top, fabs(value[e] * scale[column[e]]));
  double inverse = 1 / top;
  for (int e = begin; e < end; ++e) value[e] *= scale[column[e]] * inverse;
}

__global__ void eight_lanes(const int* start, const int* column, const double* scale, double* value, int rows) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int row = i / 8, begin = 0, end = 0;
  if (row < rows) begin = start[row] + i % 8, end = start[row + 1];
  double top = 1e-30;
  for (int e = begin; e < end; e += 8) top = fmax(top, fabs(value[e] * scale[column[e]]));
  for (int d = 4; d > 0; d /= 2) top = fmax(top, __shfl_xor_sync(~0u, top, d));
  double inverse = 1 / top;
  for (int e = begin; e < end; e += 8) value[e] *= scale[column[e]] * inverse;
}
