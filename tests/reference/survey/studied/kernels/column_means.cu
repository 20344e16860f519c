__global__ void thread_column(const float* x, float* y, int rows, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = 0;
  for (int r = 0; r < rows; ++r) v += x[r * width + i];
  y[i] = v / rows;
}

__global__ void in_bands(const float* x, float* y, int rows, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = 0;
  for (int r = 16 * blockIdx.y; r < 16 * blockIdx.y + 16; ++r) v += x[r * width + i];
  atomicAdd(y + i, v / rows);
}
