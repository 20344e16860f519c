__global__ void any_base(const int* a, int* b, int base) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int v = a[i]; v > 0; v /= base) sum += v % base;
  b[i] = sum;
}

__global__ void base_seven(const int* a, int* b, int base) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int v = a[i]; v > 0; v /= 7) sum += v % 7;
  b[i] = sum;
}
