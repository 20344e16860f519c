// c = a * b, with a thread for each element.
__global__ void multiply(const float* a,
    const float* b, float* c, int n) {
  int row = blockIdx.x * 32 + threadIdx.x;
  int col = blockIdx.y * 32 + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[row * n + k]
         * b[k * n + col];
  c[row * n + col] = sum;
}
