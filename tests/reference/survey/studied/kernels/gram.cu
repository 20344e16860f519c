// a times its own transpose.
__global__ void plain(const float* a, float* c, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float v = 0;
  for (int k = 0; k < n; ++k) v += a[y * n + k] * a[x * n + k];
  c[y * n + x] = v;
}
template <int Pad>
__global__ void tiled(const float* a, float* c, int n) {
  __shared__ float p[16][16], q[16][16 + Pad];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int tx = threadIdx.x, ty = threadIdx.y;
  float v = 0;
  for (int m = 0; m < n; m += 16) {
    p[ty][tx] = a[y * n + m + tx];
    q[ty][tx] = a[(blockIdx.x * 16 + ty) * n + m + tx];
    __syncthreads();
    for (int k = 0; k < 16; ++k) v += p[ty][k] * q[tx][k];
    __syncthreads();
  }
  c[y * n + x] = v;
}
