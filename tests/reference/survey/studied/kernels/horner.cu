__global__ void from_global(const float* c, const float* x, float* y, int degree) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0, at = x[i] / 16;
  for (int k = 0; k < degree; ++k) sum = sum * at + c[k];
  y[i] = sum;
}

__global__ void from_shared(const float* c, const float* x, float* y, int degree) {
  __shared__ float kept[64];
  if (threadIdx.x < degree) kept[threadIdx.x] = c[threadIdx.x];
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0, at = x[i] / 16;
  for (int k = 0; k < degree; ++k) sum = sum * at + kept[k];
  y[i] = sum;
}
