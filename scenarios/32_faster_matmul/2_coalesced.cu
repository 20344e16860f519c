// x and y have changed places.
__global__ void multiply(const float* a,
    const float* b, float* c, int n) {
  int row = blockIdx.y * 32 + threadIdx.y;
  int col = blockIdx.x * 32 + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[row * n + k]
         * b[k * n + col];
  c[row * n + col] = sum;
}
