__global__ void thread_row(const float* x, int* best, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int at = 0;
  for (int k = 1; k < width; ++k)
    if (x[i * width + k] > x[i * width + at]) at = k;
  best[i] = at;
}

__global__ void warp_row(const float* x, int* best, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int row = i / 32, at = 0;
  float most = -1;
  for (int k = i % 32; k < width; k += 32) {
    float v = x[row * width + k];
    if (v > most) most = v, at = k;
  }
  for (int d = 16; d > 0; d /= 2) {
    float v = __shfl_down_sync(0xffffffff, most, d);
    int k = __shfl_down_sync(0xffffffff, at, d);
    if (v > most) most = v, at = k;
  }
  if (i % 32 == 0) best[row] = at;
}
