__global__ void singles(const signed char* a, const signed char* b, int* c, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

// Here b holds four of a column's bytes in each word.
__global__ void fours(const int* a, const int* b, int* c, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int sum = 0;
  for (int k = 0; k < n / 4; ++k) sum = __dp4a(a[y * n / 4 + k], b[k * n + x], sum);
  c[y * n + x] = sum;
}
