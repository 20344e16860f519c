// A 5 x 5 blur that keeps edges.
__device__ float weight(int dx, int dy, float change) {
  return -0.25f * (dx * dx + dy * dy) - 0.002f * change * change;
}

__global__ void direct(const float* in, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float centre = in[y * n + x], sum = 0, total = 0;
  for (int dy = -2; dy <= 2; ++dy)
    for (int dx = -2; dx <= 2; ++dx) {
      float v = in[min(max(y + dy, 0), n - 1) * n + min(max(x + dx, 0), n - 1)];
      float w = expf(weight(dx, dy, v - centre));
      sum += w * v;
      total += w;
    }
  out[y * n + x] = sum / total;
}

__global__ void tiled(const float* in, float* out, int n) {
  __shared__ float tile[20][20];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  for (int k = threadIdx.y * 16 + threadIdx.x; k < 400; k += 256) {
    int column = blockIdx.x * 16 + k % 20 - 2, row = blockIdx.y * 16 + k / 20 - 2;
    tile[k / 20][k % 20] = in[min(max(row, 0), n - 1) * n + min(max(column, 0), n - 1)];
  }
  __syncthreads();
  float centre = tile[threadIdx.y + 2][threadIdx.x + 2], sum = 0, total = 0;
  for (int dy = -2; dy <= 2; ++dy)
    for (int dx = -2; dx <= 2; ++dx) {
      float v = tile[threadIdx.y + 2 + dy][threadIdx.x + 2 + dx];
      float w = __expf(weight(dx, dy, v - centre));
      sum += w * v;
      total += w;
    }
  out[y * n + x] = sum / total;
}
