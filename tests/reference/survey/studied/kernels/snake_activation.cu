// x + sin(a x)^2 / a with one a per channel
#include <cuda_fp16.h>

__global__ void flat(const half* x, const float* alpha, half* y, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = __half2float(x[i]), a = alpha[i / length], s = sinf(a * v);
  y[i] = __float2half(v + s * s / a);
}

__global__ void by_channel(const half2* x, const float* alpha, half2* y, int length) {
  half2 a = __float2half2_rn(alpha[blockIdx.x]), inverse = h2rcp(a);
  for (int t = threadIdx.x; t < length / 2; t += blockDim.x) {
    half2 v = x[blockIdx.x * (length / 2) + t], s = h2sin(a * v);
    y[blockIdx.x * (length / 2) + t] = __hfma2(s * s, inverse, v);
  }
}
