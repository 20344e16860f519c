#include <cuda_fp16.h>

__global__ void through_float(const half* a, const half* b, half* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = a[i];
  y[i] = v / (1 + __expf(-v)) * float(b[i]);
}

__global__ void in_pairs(const half2* a, const half2* b, half2* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  half2 v = a[i];
  y[i] = v * h2rcp(__float2half2_rn(1) + h2exp(-v)) * b[i];
}
