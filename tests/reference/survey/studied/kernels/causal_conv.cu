// Four causal taps per channel and a SiLU, on bfloat16 stored channels-last
#include <cuda_bf16.h>
using bf16 = __nv_bfloat16;
using bf162 = __nv_bfloat162;

__device__ float silu(float v) { return v / (1 + __expf(-v)); }

__global__ void direct(const bf16* x, const bf16* taps, bf16* y, int channels) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int t = i / channels, c = i % channels;
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    if (t >= k) sum += __bfloat162float(taps[k * channels + c]) * __bfloat162float(x[i - k * channels]);
  y[i] = __float2bfloat16(silu(sum));
}

template <int Steps> __global__ void sliding(const bf162* x, const bf162* taps, bf162* y, int channels) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int pitch = channels / 2, first = blockIdx.y * Steps;
  bf162 w[4], past[4];
  for (int k = 0; k < 4; ++k) w[k] = taps[k * pitch + i];
  for (int k = 0; k < 3; ++k) past[k] = first > k ? x[(first - 1 - k) * pitch + i] : __float2bfloat162_rn(0);
  for (int t = first; t < first + Steps; ++t) {
    for (int k = 3; k > 0; --k) past[k] = past[k - 1];
    past[0] = x[t * pitch + i];
    bf162 sum = w[0] * past[0];
    for (int k = 1; k < 4; ++k) sum = __hfma2(w[k], past[k], sum);
    y[t * pitch + i] = __floats2bfloat162_rn(silu(__low2float(sum)), silu(__high2float(sum)));
  }
}
