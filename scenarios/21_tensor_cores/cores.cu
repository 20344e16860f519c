#include <cuda_fp16.h>

// Lesson 12's kernel, on ordinary cores.
__global__ void multiply(const half* a,
    const half* b, float* c, int n) {
  __shared__ float sa[16][16], sb[16][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * 16 + tx;
  int y = blockIdx.y * 16 + ty;
  float sum = 0;
  for (int t = 0; t < n; t += 16) {
    sa[ty][tx] = a[y * n + t + tx];
    sb[ty][tx] = b[(t + ty) * n + x];
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      sum += sa[ty][k] * sb[k][tx];
    __syncthreads();
  }
  c[y * n + x] = sum;
}
