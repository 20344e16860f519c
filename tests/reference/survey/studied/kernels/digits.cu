__global__ void any_base(const int* x, int* y, int base) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int v = x[i]; v > 0; v /= base) sum += v % base;
  y[i] = sum;
}
__global__ void base_ten(const int* x, int* y, int base) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int v = x[i]; v > 0; v /= 10) sum += v % 10;
  y[i] = sum;
}
