__global__ void thread_row(const float* a, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = 0;
  for (int k = 0; k < n; ++k) v += a[i * n + k] * x[k];
  y[i] = v;
}
__global__ void thread_column(const float* a, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = 0;
  for (int k = 0; k < n; ++k) v += a[k * n + i] * x[k];
  y[i] = v;
}
__global__ void warp_row(const float* a, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int row = i / 32;
  float v = 0;
  for (int k = i % 32; k < n; k += 32) v += a[row * n + k] * x[k];
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
  if (i % 32 == 0) y[row] = v;
}
