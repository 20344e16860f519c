__global__ void by_halving(const float* knots, const float* at, float* out, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int low = 0;
  for (int high = count - 1; high - low > 1;) {
    int middle = (low + high) / 2;
    (knots[middle] <= at[i] ? low : high) = middle;
  }
  out[i] = low + (at[i] - knots[low]) / 4;
}

__global__ void by_walking(const float* knots, const float* at, float* out, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int low = 0;
  while (low < count - 2 && knots[low + 1] <= at[i]) ++low;
  out[i] = low + (at[i] - knots[low]) / 4;
}
