#include <cuda_fp16.h>
__global__ void plain(const half* a, const half* b, half* c, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float v = 0;
  for (int k = 0; k < n; ++k) v += __half2float(a[y * n + k]) * __half2float(b[k * n + x]);
  c[y * n + x] = v;
}
__global__ void tiled(const half* a, const half* b, half* c, int n) {
  __shared__ half p[16][16], q[16][16];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int tx = threadIdx.x, ty = threadIdx.y;
  half v = 0;
  for (int m = 0; m < n; m += 16) {
    p[ty][tx] = a[y * n + m + tx];
    q[ty][tx] = b[(m + ty) * n + x];
    __syncthreads();
    for (int k = 0; k < 16; ++k) v = __hfma(p[ty][k], q[k][tx], v);
    __syncthreads();
  }
  c[y * n + x] = v;
}
