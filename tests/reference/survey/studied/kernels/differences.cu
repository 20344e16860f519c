__global__ void direct(const float* a, float* b) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  b[i] = a[i + 1] - a[i];
}

__global__ void shuffled(const float* a, float* b) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float own = a[i], next = __shfl_down_sync(~0u, own, 1);
  b[i] = (i % 32 == 31 ? a[i + 1] : next) - own;
}
