// The worst fall from a peak in each price series.
__global__ void thread_series(const float* prices, float* worst, int days) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float peak = 0, fall = 0;
  for (int d = 0; d < days; ++d) {
    float p = prices[i * days + d];
    peak = fmaxf(peak, p);
    fall = fmaxf(fall, 1 - p / peak);
  }
  worst[i] = fall;
}

__global__ void staged(const float* prices, float* worst, int days) {
  __shared__ float tile[64][17];
  int t = threadIdx.x, first = blockIdx.x * 64;
  float peak = 0, fall = 0;
  for (int base = 0; base < days; base += 16) {
    for (int k = 0; k < 16; ++k) {
      int series = 4 * k + t / 16;
      tile[series][t % 16] = prices[(first + series) * days + base + t % 16];
    }
    __syncthreads();
    for (int d = 0; d < 16; ++d) {
      peak = fmaxf(peak, tile[t][d]);
      fall = fmaxf(fall, 1 - tile[t][d] / peak);
    }
    __syncthreads();
  }
  worst[first + t] = fall;
}
