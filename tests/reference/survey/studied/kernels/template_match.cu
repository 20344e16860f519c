__global__ void direct(const float* image, const float* patch, float* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int v = 0; v < 8; ++v)
    for (int u = 0; u < 8; ++u) sum += fabsf(image[(y + v) * (n + 8) + x + u] - patch[v * 8 + u]);
  out[y * n + x] = sum;
}

__global__ void staged(const float* image, const float* patch, float* out, int n) {
  __shared__ float tile[24][24], kept[64];
  int t = threadIdx.y * 16 + threadIdx.x;
  for (int k = t; k < 24 * 24; k += 256) tile[k / 24][k % 24] = image[(blockIdx.y * 16 + k / 24) * (n + 8) + blockIdx.x * 16 + k % 24];
  if (t < 64) kept[t] = patch[t];
  __syncthreads();
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int v = 0; v < 8; ++v)
    for (int u = 0; u < 8; ++u) sum += fabsf(tile[threadIdx.y + v][threadIdx.x + u] - kept[v * 8 + u]);
  out[y * n + x] = sum;
}
