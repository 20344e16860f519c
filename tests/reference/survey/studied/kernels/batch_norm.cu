__global__ void by_element(const float* x, const float* mean, const float* spread, float* y, int area, int channels) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int c = i / area % channels;
  y[i] = (x[i] - mean[c]) / sqrtf(spread[c] + 1e-5f);
}

__global__ void by_plane(const float* x, const float* mean, const float* spread, float* y, int area, int channels) {
  int c = blockIdx.x % channels;
  float middle = mean[c], scale = 1 / sqrtf(spread[c] + 1e-5f);
  for (int k = threadIdx.x; k < area; k += blockDim.x) y[blockIdx.x * area + k] = (x[blockIdx.x * area + k] - middle) * scale;
}
