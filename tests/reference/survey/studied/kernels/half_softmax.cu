#include <cuda_fp16.h>

__device__ float across_warp(float v) {
  for (int step = 16; step > 0; step /= 2) v += __shfl_xor_sync(~0u, v, step);
  return v;
}

__global__ void singles(const __half* a, __half* b, int width) {
  int first = (blockIdx.x * blockDim.y + threadIdx.y) * width;
  float sum = 0;
  for (int k = threadIdx.x; k < width; k += 32) sum += __expf(a[first + k]);
  sum = across_warp(sum);
  for (int k = threadIdx.x; k < width; k += 32) b[first + k] = __expf(a[first + k]) / sum;
}

__global__ void pairs(const __half2* a, __half2* b, int width) {
  int first = (blockIdx.x * blockDim.y + threadIdx.y) * width / 2;
  float sum = 0;
  for (int k = threadIdx.x; k < width / 2; k += 32) {
    float2 v = __half22float2(h2exp(a[first + k]));
    sum += v.x + v.y;
  }
  __half2 scale = __float2half2_rn(1 / across_warp(sum));
  for (int k = threadIdx.x; k < width / 2; k += 32) b[first + k] = h2exp(a[first + k]) * scale;
}
