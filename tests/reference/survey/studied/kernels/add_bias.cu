__global__ void by_remainder(float* a, const float* bias, int columns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i] = fmaxf(a[i] + bias[i % columns], 0);
}

__global__ void block_row(float* a, const float* bias, int columns) {
  for (int c = threadIdx.x; c < columns; c += blockDim.x) a[blockIdx.x * columns + c] = fmaxf(a[blockIdx.x * columns + c] + bias[c], 0);
}
