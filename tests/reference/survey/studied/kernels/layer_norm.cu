__global__ void thread_row(const float* x, const float* w, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x += i * n;
  y += i * n;
  float mean = 0, spread = 0;
  for (int k = 0; k < n; ++k) mean += x[k];
  mean /= n;
  for (int k = 0; k < n; ++k) spread += (x[k] - mean) * (x[k] - mean);
  float scale = rsqrtf(spread / n + 1e-5f);
  for (int k = 0; k < n; ++k) y[k] = (x[k] - mean) * scale * w[k];
}
__device__ float warp_sum(float v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(0xffffffff, v, d);
  return v;
}
__global__ void warp_row(const float* x, const float* w, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x += i / 32 * n;
  y += i / 32 * n;
  float sum = 0, squares = 0;
  for (int k = i % 32; k < n; k += 32) {
    sum += x[k];
    squares += x[k] * x[k];
  }
  float mean = warp_sum(sum) / n, scale = rsqrtf(warp_sum(squares) / n - mean * mean + 1e-5f);
  for (int k = i % 32; k < n; k += 32) y[k] = (x[k] - mean) * scale * w[k];
}
