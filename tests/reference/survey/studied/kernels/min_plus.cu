__global__ void direct(const float* a, const float* b, float* c, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float v = 1e9f;
  for (int k = 0; k < n; ++k) v = fminf(v, a[y * n + k] + b[k * n + x]);
  c[y * n + x] = v;
}

template <int Each>
__global__ void staged(const float* a, const float* b, float* c, int n) {
  constexpr int kSide = 16 * Each;
  __shared__ float p[kSide][17], q[16][kSide];
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * kSide + tx, y = blockIdx.y * kSide + ty;
  float v[Each][Each];
  for (int r = 0; r < Each; ++r)
    for (int s = 0; s < Each; ++s) v[r][s] = 1e9f;
  for (int m = 0; m < n; m += 16) {
    for (int r = 0; r < Each; ++r) {
      p[ty + 16 * r][tx] = a[(y + 16 * r) * n + m + tx];
      q[ty][tx + 16 * r] = b[(m + ty) * n + x + 16 * r];
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      for (int r = 0; r < Each; ++r)
        for (int s = 0; s < Each; ++s) v[r][s] = fminf(v[r][s], p[ty + 16 * r][k] + q[k][tx + 16 * s]);
    __syncthreads();
  }
  for (int r = 0; r < Each; ++r)
    for (int s = 0; s < Each; ++s) c[(y + 16 * r) * n + x + 16 * s] = v[r][s];
}
