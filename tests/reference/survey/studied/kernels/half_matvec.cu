#include <cuda_fp16.h>

__global__ void singles(const half* a, const half* x, half* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = 0;
  for (int k = i % 32; k < n; k += 32) v += float(a[i / 32 * n + k] * x[k]);
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
  if (i % 32 == 0) y[i / 32] = v;
}

__global__ void eights(const uint4* a, const uint4* x, half* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  half2 sum = __float2half2_rn(0);
  for (int k = i % 32; k < n / 8; k += 32) {
    uint4 p = a[i / 32 * (n / 8) + k], q = x[k];
    for (int j = 0; j < 4; ++j) sum = __hfma2(((half2*)&p)[j], ((half2*)&q)[j], sum);
  }
  float v = __low2float(sum) + __high2float(sum);
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
  if (i % 32 == 0) y[i / 32] = v;
}
