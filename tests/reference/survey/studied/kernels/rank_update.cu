// c += a times its own transpose, on and below the diagonal.
__global__ void direct(const float* a, float* c, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > y) return;
  for (int k = 0; k < n; ++k) c[y * n + x] += a[k * n + y] * a[k * n + x];
}

template <int kEach>
__global__ void staged(const float* a, float* c, int n) {
  __shared__ float left[32][32], right[32][32];
  if (blockIdx.x > blockIdx.y) return;
  int tx = threadIdx.x, ty = threadIdx.y * kEach;
  float sum[kEach] = {};
  for (int first = 0; first < n; first += 32) {
    for (int e = 0; e < kEach; ++e) {
      left[ty + e][tx] = a[(first + ty + e) * n + blockIdx.y * 32 + tx];
      right[ty + e][tx] = a[(first + ty + e) * n + blockIdx.x * 32 + tx];
    }
    __syncthreads();
    for (int k = 0; k < 32; ++k)
      for (int e = 0; e < kEach; ++e) sum[e] += left[k][ty + e] * right[k][tx];
    __syncthreads();
  }
  for (int e = 0; e < kEach; ++e) c[(blockIdx.y * 32 + ty + e) * n + blockIdx.x * 32 + tx] += sum[e];
}
