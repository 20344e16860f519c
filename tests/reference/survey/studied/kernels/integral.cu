__device__ float height(int i, int n) {
  float x = (i + 0.5f) / n;
  return 4 / (1 + x * x);
}

__global__ void warp_adds(float* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = 0;
  for (; i < n; i += gridDim.x * blockDim.x) v += height(i, n);
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
  if (threadIdx.x % 32 == 0) atomicAdd(total, v);
}

__global__ void each_adds(float* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = 0;
  for (; i < n; i += gridDim.x * blockDim.x) v += height(i, n);
  atomicAdd(total, v);
}
