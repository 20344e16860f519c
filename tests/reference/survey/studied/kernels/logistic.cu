// One step of fitting 16 weights.
__device__ float error_of(const float* x, const float* w, int i, int n) {
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum += x[k * n + i] * w[k];
  return sum > 0 ? 1 : -1;
}

__global__ void each_adds(const float* x, const float* w, float* slope, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float error = error_of(x, w, i, n);
  for (int k = 0; k < 16; ++k) atomicAdd(&slope[k], error * x[k * n + i]);
}

__global__ void warp_adds(const float* x, const float* w, float* slope, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float error = error_of(x, w, i, n);
  for (int k = 0; k < 16; ++k) {
    float v = error * x[k * n + i];
    for (int step = 16; step > 0; step /= 2) v += __shfl_down_sync(~0u, v, step);
    if (i % 32 == 0) atomicAdd(&slope[k], v);
  }
}
