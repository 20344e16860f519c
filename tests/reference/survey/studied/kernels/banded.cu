// A matrix with nine diagonals, times a vector.
template <bool kByDiagonal>
__global__ void product(const double* band, const double* x, double* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double sum = 0;
  for (int d = 0; d < 9; ++d) sum += band[kByDiagonal ? d * n + i : i * 9 + d] * x[i + d];
  y[i] = sum;
}
