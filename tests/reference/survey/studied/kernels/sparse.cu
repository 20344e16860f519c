__global__ void thread_row(const int* start, const int* column, const float* a, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = 0;
  for (int k = start[i]; k < start[i + 1]; ++k) v += a[k] * x[column[k]];
  y[i] = v;
}
__global__ void warp_row(const int* start, const int* column, const float* a, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int row = i / 32;
  float v = 0;
  for (int k = start[row] + i % 32; k < start[row + 1]; k += 32) v += a[k] * x[column[k]];
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
  if (i % 32 == 0) y[row] = v;
}
