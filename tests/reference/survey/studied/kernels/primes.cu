__global__ void every_divisor(int* y, int first) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int n = first + i, found = 0;
  for (int d = 2; d * d <= n; ++d) found += n % d == 0;
  y[i] = found == 0;
}
__global__ void first_divisor(int* y, int first) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int n = first + i, prime = 1;
  for (int d = 2; d * d <= n; ++d)
    if (n % d == 0) {
      prime = 0;
      break;
    }
  y[i] = prime;
}
