// Joins partial attention outputs, 128 wide, using the log of each part's total
#include <cuda_fp16.h>

__global__ void per_value(const float* parts, const float* logs, half* out, int splits) {
  const float* own = logs + blockIdx.x * splits;
  float top = -1e30f, total = 0, sum = 0;
  for (int s = 0; s < splits; ++s) top = fmaxf(top, own[s]);
  for (int s = 0; s < splits; ++s) {
    float w = expf(own[s] - top);
    total += w;
    sum += w * parts[(blockIdx.x * splits + s) * 128 + threadIdx.x];
  }
  out[blockIdx.x * 128 + threadIdx.x] = __float2half(sum / total);
}

template <class T> __device__ T warp_sum(T v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  return v;
}

__global__ void per_warp(const float4* parts, const float* logs, half2* out, int splits) {
  int row = blockIdx.x * 8 + threadIdx.x / 32, lane = threadIdx.x % 32;
  float own = lane < splits ? logs[row * splits + lane] : -1e30f, top = own;
  for (int d = 16; d > 0; d /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, d));
  own = __expf(own - top);
  own /= warp_sum(own);
  float4 sum = {};
  for (int s = 0; s < splits; ++s) {
    float w = __shfl_sync(~0u, own, s);
    float4 p = parts[(row * splits + s) * 32 + lane];
    sum.x += w * p.x, sum.y += w * p.y, sum.z += w * p.z, sum.w += w * p.w;
  }
  out[row * 64 + lane * 2] = __floats2half2_rn(sum.x, sum.y);
  out[row * 64 + lane * 2 + 1] = __floats2half2_rn(sum.z, sum.w);
}
