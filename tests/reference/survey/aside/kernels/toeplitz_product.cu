__device__ float warp_sum(float v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  return v;
}

__global__ void thread_row(const float* diagonals, const float* x, float* y, int columns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int c = 0; c < columns; ++c) sum += diagonals[i - c + columns - 1] * x[c];
  y[i] = sum;
}

__global__ void warp_row(const float* diagonals, const float* x, float* y, int columns) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int c = lane; c < columns; c += 32) sum += diagonals[row - c + columns - 1] * x[c];
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}
