#include <cuda_fp16.h>
__global__ void in_half(const half2* x, half2* y, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  half2 a = x[i], p = a, q = a, r = a, s = __float2half2_rn(0.25f);
  for (int k = 0; k < rounds; ++k) {
    p = __hfma2(p, s, q);
    q = __hmul2(__hadd2(q, r), s);
    r = __hmax2(__hfma2(r, s, a), p);
  }
  y[i] = p + q + r;
}
__global__ void in_float(const half2* x, half2* y, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  half2 v = x[i];
  for (int k = 0; k < rounds; ++k) {
    float2 f = __half22float2(v);
    v = __floats2half2_rn(f.x * 0.25f + f.y, f.y * 0.25f + 1);
  }
  y[i] = v;
}
