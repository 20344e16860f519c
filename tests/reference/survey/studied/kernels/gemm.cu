#define MATRICES const float *a, const float *b, float *c, int n
__global__ void uncoalesced(MATRICES) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float v = 0;
  for (int k = 0; k < n; ++k) v += a[x * n + k] * b[k * n + y];
  c[x * n + y] = v;
}
__global__ void coalesced(MATRICES) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float v = 0;
  for (int k = 0; k < n; ++k) v += a[y * n + k] * b[k * n + x];
  c[y * n + x] = v;
}
template <int T>
__global__ void tiled(MATRICES) {
  __shared__ float p[T][T], q[T][T];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int tx = threadIdx.x, ty = threadIdx.y;
  float v = 0;
  for (int m = 0; m < n; m += T) {
    p[ty][tx] = a[y * n + m + tx];
    q[ty][tx] = b[(m + ty) * n + x];
    __syncthreads();
    for (int k = 0; k < T; ++k) v += p[ty][k] * q[k][tx];
    __syncthreads();
  }
  c[y * n + x] = v;
}
