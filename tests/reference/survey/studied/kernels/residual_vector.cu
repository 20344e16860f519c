// r = b - A x in double precision.
template <typename T>
__device__ T warp_sum(T v) {
  for (int step = 16; step > 0; step /= 2) v += __shfl_xor_sync(~0u, v, step);
  return v;
}

__global__ void thread_row(const double* a, const double* x, const double* b, double* r, int rows, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows) return;
  double sum = 0;
  for (int k = 0; k < n; ++k) sum += a[i * n + k] * x[k];
  r[i] = b[i] - sum;
}

__global__ void warp_row(const double* a, const double* x, const double* b, double* r, int rows, int n) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  double sum = 0;
  for (int k = lane; k < n; k += 32) sum += a[row * n + k] * x[k];
  sum = warp_sum(sum);
  if (lane == 0) r[row] = b[row] - sum;
}
