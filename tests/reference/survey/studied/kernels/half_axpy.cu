#include <cuda_fp16.h>
__global__ void singles(const half* x, half* y, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  half a = x[i], v = y[i];
  for (int k = 0; k < rounds; ++k) v = __hfma(v, __float2half(0.5f), a);
  y[i] = v;
}
__global__ void pairs(const half2* x, half2* y, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  half2 a = x[i], v = y[i];
  for (int k = 0; k < rounds; ++k) v = __hfma2(v, __float2half2_rn(0.5f), a);
  y[i] = v;
}
