// Compares each pixel with the mean of the 7 by 7 around it.
__global__ void at_once(const float* a, unsigned char* b, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int v = 0; v < 7; ++v)
    for (int u = 0; u < 7; ++u) sum += a[(y + v) * (n + 6) + x + u];
  b[y * n + x] = 49 * a[(y + 3) * (n + 6) + x + 3] > sum;
}

__global__ void by_columns(const float* a, unsigned char* b, int n) {
  __shared__ float column[8][38];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  for (int u = threadIdx.x; u < 38; u += 32) {
    float sum = 0;
    for (int v = 0; v < 7; ++v) sum += a[(y + v) * (n + 6) + blockIdx.x * 32 + u];
    column[threadIdx.y][u] = sum;
  }
  __syncthreads();
  float sum = 0;
  for (int u = 0; u < 7; ++u) sum += column[threadIdx.y][threadIdx.x + u];
  b[y * n + x] = 49 * a[(y + 3) * (n + 6) + x + 3] > sum;
}
