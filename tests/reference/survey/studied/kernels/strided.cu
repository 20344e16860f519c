__global__ void strided(const float* x, float* y, int step) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = x[i * step];
}
__global__ void scattered(const float* x, float* y, int step) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i * step] = x[i];
}
