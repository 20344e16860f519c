#include <cuda_fp16.h>
__global__ void singles(const half* a, const half* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = 0;
  for (int k = 0; k < n; ++k) v += __half2float(a[k * gridDim.x * blockDim.x + i] * x[k]);
  y[i] = v;
}
__global__ void pairs(const half2* a, const half2* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  half2 v = {};
  for (int k = 0; k < n / 2; ++k) v = __hfma2(a[k * gridDim.x * blockDim.x + i], x[k], v);
  y[i] = __low2float(v) + __high2float(v);
}
