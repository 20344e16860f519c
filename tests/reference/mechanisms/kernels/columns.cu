// Neighbouring threads are a row apart, so several blocks share each sector or line.
__global__ void reads(int* y, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
  if (y[row * n + column] == 77) *y = 1;
}

__global__ void writes(int* y, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
  y[row * n + column] = 0;
}
