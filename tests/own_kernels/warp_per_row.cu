__global__ void csr_vector(int m, const int* p, const int* c, const double* v, const double* x, double* y) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= m) return;
  double sum = 0;
  for (int j = p[row] + lane; j < p[row + 1]; j += 32) sum += v[j] * x[c[j]];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
  if (lane == 0) y[row] = sum;
}
