__global__ void all_tried(const int* x, int* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = x[i], sum = 0;
  for (int d = 1; d <= v; ++d) sum += v % d == 0 ? d : 0;
  y[i] = sum;
}

__global__ void to_the_root(const int* x, int* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = x[i], sum = 0;
  for (int d = 1; d * d <= v; ++d)
    if (v % d == 0) sum += d + (d * d != v ? v / d : 0);
  y[i] = sum;
}
