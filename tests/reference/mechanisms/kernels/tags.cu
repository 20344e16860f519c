__global__ void rows(const int* x, int* y, int step, int rounds) {
  const int* row = x + threadIdx.x % 32 * step;
  int sum = 0;
#pragma unroll 1
  for (int r = 0; r < rounds; ++r) {
#pragma unroll
    for (int k = 0; k < 8; ++k) sum += row[k + (sum & 1)];
  }
  if (sum == 77) y[0] = 1;
}
__global__ void runs(int* y, int step, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int* row = y + i * step;
#pragma unroll 1
  for (int r = 0; r < rounds; ++r) {
#pragma unroll
    for (int k = 0; k < 2; ++k) {
      row[(2 * r + k) % step] = r;
      asm volatile("" ::: "memory");
    }
  }
}
