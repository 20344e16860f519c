__global__ void thread_row(const float* x, const float* gain, float* y, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float squares = 0;
  for (int k = 0; k < width; ++k) squares += x[i * width + k] * x[i * width + k];
  float scale = rsqrtf(squares / width + 1e-5f);
  for (int k = 0; k < width; ++k) y[i * width + k] = x[i * width + k] * scale * gain[k];
}

__global__ void warp_row(const float* x, const float* gain, float* y, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int row = i / 32, lane = i % 32;
  float squares = 0;
  for (int k = lane; k < width; k += 32) squares += x[row * width + k] * x[row * width + k];
  for (int d = 16; d > 0; d /= 2) squares += __shfl_xor_sync(0xffffffff, squares, d);
  float scale = rsqrtf(squares / width + 1e-5f);
  for (int k = lane; k < width; k += 32) y[row * width + k] = x[row * width + k] * scale * gain[k];
}

__global__ void block_row(const float* x, const float* gain, float* y, int width) {
  extern __shared__ float parts[];
  int row = blockIdx.x, t = threadIdx.x;
  float squares = 0;
  for (int k = t; k < width; k += blockDim.x) squares += x[row * width + k] * x[row * width + k];
  parts[t] = squares;
  __syncthreads();
  for (int d = blockDim.x / 2; d > 0; d /= 2) {
    if (t < d) parts[t] += parts[t + d];
    __syncthreads();
  }
  float scale = rsqrtf(parts[0] / width + 1e-5f);
  for (int k = t; k < width; k += blockDim.x) y[row * width + k] = x[row * width + k] * scale * gain[k];
}
