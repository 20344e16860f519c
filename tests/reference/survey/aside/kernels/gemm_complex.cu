__device__ void add_product(float2& sum, float2 p, float2 q) {
  sum.x += p.x * q.x - p.y * q.y;
  sum.y += p.x * q.y + p.y * q.x;
}

__global__ void naive(const float2* a, const float2* b, float2* c, int n, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float2 sum = {0, 0};
  for (int k = 0; k < depth; ++k) add_product(sum, a[y * depth + k], b[k * n + x]);
  c[y * n + x] = sum;
}

__global__ void tiled(const float2* a, const float2* b, float2* c, int n, int depth) {
  __shared__ float2 left[16][16], right[16][16];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float2 sum = {0, 0};
  for (int base = 0; base < depth; base += 16) {
    left[threadIdx.y][threadIdx.x] = a[y * depth + base + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = b[(base + threadIdx.y) * n + x];
    __syncthreads();
    for (int k = 0; k < 16; ++k) add_product(sum, left[threadIdx.y][k], right[k][threadIdx.x]);
    __syncthreads();
  }
  c[y * n + x] = sum;
}

__global__ void two_by_two(const float2* a, const float2* b, float2* c, int n, int depth) {
  __shared__ float2 left[32][16], right[16][32];
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 32 + tx, y = blockIdx.y * 32 + ty;
  float2 sum[2][2] = {};
  for (int base = 0; base < depth; base += 16) {
    for (int h = 0; h < 32; h += 16) {
      left[ty + h][tx] = a[(y + h) * depth + base + tx];
      right[ty][tx + h] = b[(base + ty) * n + x + h];
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      for (int r = 0; r < 2; ++r)
        for (int s = 0; s < 2; ++s) add_product(sum[r][s], left[ty + 16 * r][k], right[k][tx + 16 * s]);
    __syncthreads();
  }
  for (int r = 0; r < 2; ++r)
    for (int s = 0; s < 2; ++s) c[(y + 16 * r) * n + x + 16 * s] = sum[r][s];
}
