// Widens half gradients, removes the loss scale and counts those near overflow
#include <cuda_fp16.h>

__global__ void singles(const half* in, float* out, int* large, int n, float scale) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float g = __half2float(in[i]);
  if (fabsf(g) > 2000) atomicAdd(large, 1);
  out[i] = g / scale;
}

__global__ void pairs(const half2* in, float2* out, int* large, int n, float scale) {
  float inverse = 1 / scale;
  int count = 0;
  n /= 2;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float2 g = __half22float2(in[i]);
    count += (fabsf(g.x) > 2000) + (fabsf(g.y) > 2000);
    out[i] = make_float2(g.x * inverse, g.y * inverse);
  }
  count = __reduce_add_sync(~0u, count);
  if (threadIdx.x % 32 == 0 && count) atomicAdd(large, count);
}
