__global__ void thread_row(const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x += i * n;
  y += i * n;
  float high = -1e30f, sum = 0;
  for (int k = 0; k < n; ++k) high = fmaxf(high, x[k]);
  for (int k = 0; k < n; ++k) sum += expf(x[k] - high);
  for (int k = 0; k < n; ++k) y[k] = expf(x[k] - high) / sum;
}
__global__ void warp_row(const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x += i / 32 * n;
  y += i / 32 * n;
  float high = -1e30f, sum = 0;
  for (int k = i % 32; k < n; k += 32) high = fmaxf(high, x[k]);
  for (int d = 16; d > 0; d /= 2) high = fmaxf(high, __shfl_xor_sync(0xffffffff, high, d));
  for (int k = i % 32; k < n; k += 32) sum += expf(x[k] - high);
  for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(0xffffffff, sum, d);
  for (int k = i % 32; k < n; k += 32) y[k] = expf(x[k] - high) / sum;
}
