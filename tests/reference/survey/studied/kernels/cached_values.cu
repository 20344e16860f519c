// One decoding step: each head mixes its cached values, 64 numbers for each position.
#include <cuda_fp16.h>

__global__ void thread_feature(const float* weights, const half* values, half* out, int length) {
  int first = blockIdx.x * length;
  float sum = 0;
  for (int t = 0; t < length; ++t) sum += weights[first + t] * __half2float(values[(first + t) * 64 + threadIdx.x]);
  out[blockIdx.x * 64 + threadIdx.x] = __float2half(sum);
}

__global__ void split_positions(const float* weights, const half2* values, half2* out, int length) {
  __shared__ float2 parts[8][32];
  int tx = threadIdx.x, ty = threadIdx.y;
  int first = blockIdx.x * length;
  float2 sum = {0, 0};
  for (int t = ty; t < length; t += 8) {
    float2 v = __half22float2(values[(first + t) * 32 + tx]);
    sum.x += weights[first + t] * v.x;
    sum.y += weights[first + t] * v.y;
  }
  for (int step = 4; step > 0; step /= 2) {
    if (ty >= step && ty < 2 * step) parts[ty][tx] = sum;
    __syncthreads();
    if (ty < step) {
      sum.x += parts[ty + step][tx].x;
      sum.y += parts[ty + step][tx].y;
    }
  }
  if (ty == 0) out[blockIdx.x * 32 + tx] = __float22half2_rn(sum);
}
