// The sun is in the west and its rays fall 3 units for each cell.
__global__ void towards_sun(const float* height, unsigned char* shadow, int w, int reach) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  shadow[y * w + x] = 0;
  for (int k = 1; k <= reach && x - k >= 0; k++) {
    float slope = (height[y * w + x - k] - height[y * w + x]) / k;
    if (slope > 3) {
      shadow[y * w + x] = 1;
      return;
    }
  }
}

__global__ void staged_row(const float* height, unsigned char* shadow, int w, int reach) {
  extern __shared__ float level[];
  int first = blockIdx.x * blockDim.x, row = blockIdx.y * w;
  for (int k = threadIdx.x; k < blockDim.x + reach; k += blockDim.x) {
    int x = first + k - reach;
    level[k] = x < 0 ? -1e9f : height[row + x] + 3 * x;
  }
  __syncthreads();
  float top = -1e9f;
  for (int k = 0; k < reach; ++k) top = fmaxf(top, level[threadIdx.x + k]);
  shadow[row + first + threadIdx.x] = top > level[threadIdx.x + reach];
}
