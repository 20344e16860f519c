__global__ void thread_row(const float* rows, const float* query, float* out, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float dot = 0, square = 0;
  for (int k = 0; k < width; ++k) {
    dot += rows[i * width + k] * query[k];
    square += rows[i * width + k] * rows[i * width + k];
  }
  out[i] = dot / sqrtf(square);
}

__global__ void warp_row(const float* rows, const float* query, float* out, int width) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  float dot = 0, square = 0;
  for (int k = threadIdx.x; k < width; k += 32) {
    dot += rows[row * width + k] * query[k];
    square += rows[row * width + k] * rows[row * width + k];
  }
  for (int step = 16; step > 0; step /= 2) {
    dot += __shfl_down_sync(~0u, dot, step);
    square += __shfl_down_sync(~0u, square, step);
  }
  if (threadIdx.x == 0) out[row] = dot / sqrtf(square);
}
