template <typename T>
__device__ T warp_sum(T v) {
  for (int step = 16; step > 0; step /= 2) v += __shfl_xor_sync(~0u, v, step);
  return v;
}

__global__ void thread_row(const float* y, const float* dy, float* dx, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float inner = 0;
  for (int k = 0; k < n; ++k) inner += y[i * n + k] * dy[i * n + k];
  for (int k = 0; k < n; ++k) dx[i * n + k] = y[i * n + k] * (dy[i * n + k] - inner);
}

__global__ void warp_row(const float* y, const float* dy, float* dx, int n) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float inner = 0;
  for (int k = lane; k < n; k += 32) inner += y[row * n + k] * dy[row * n + k];
  inner = warp_sum(inner);
  for (int k = lane; k < n; k += 32) dx[row * n + k] = y[row * n + k] * (dy[row * n + k] - inner);
}
