__global__ void each_window(const float* a, float* b, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < width; ++k) sum += a[i + k];
  b[i] = sum / width;
}

__global__ void sliding(const float* a, float* b, int width) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * 16;
  float sum = 0;
  for (int k = 0; k < width; ++k) sum += a[first + k];
  for (int i = first; i < first + 16; ++i) {
    b[i] = sum / width;
    sum += a[i + width] - a[i];
  }
}
