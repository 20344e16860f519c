// An 8 by 8 block of an image, turned into frequencies.
__global__ void at_once(const float* a, const float* basis, float* b, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int v = 0; v < 8; ++v)
    for (int u = 0; u < 8; ++u) sum += a[(y / 8 * 8 + v) * n + x / 8 * 8 + u] * basis[x % 8 * 8 + u] * basis[y % 8 * 8 + v];
  b[y * n + x] = sum;
}

__global__ void in_two_passes(const float* a, const float* basis, float* b, int n) {
  __shared__ float in[8][8], half[8][8];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  in[threadIdx.y][threadIdx.x] = a[y * n + x];
  __syncthreads();
  float sum = 0;
  for (int u = 0; u < 8; ++u) sum += in[threadIdx.y][u] * basis[threadIdx.x * 8 + u];
  half[threadIdx.y][threadIdx.x] = sum;
  __syncthreads();
  sum = 0;
  for (int v = 0; v < 8; ++v) sum += half[v][threadIdx.x] * basis[threadIdx.y * 8 + v];
  b[y * n + x] = sum;
}
