#include <cuda_fp16.h>

__global__ void singles(const __half* a, __half* b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  b[i] = (a[i] - __half(2)) * __half(0.5f) + a[i] * a[i];
}

__global__ void pairs(const __half2* a, __half2* b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  b[i] = (a[i] - __float2half2_rn(2)) * __float2half2_rn(0.5f) + a[i] * a[i];
}
