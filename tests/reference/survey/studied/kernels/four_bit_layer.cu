// A linear layer whose weights have four bits, with a scale for each 64 of them.
#include <cuda_fp16.h>

template <typename T>
__device__ T warp_sum(T v) {
  for (int step = 16; step > 0; step /= 2) v += __shfl_xor_sync(~0u, v, step);
  return v;
}

__global__ void bytes(const unsigned char* weights, const half* scales, const half* x, float* y, int n) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int k = lane; k < n / 2; k += 32) {
    int both = weights[row * (n / 2) + k];
    float part = ((both & 15) - 8) * __half2float(x[2 * k]) + ((both >> 4) - 8) * __half2float(x[2 * k + 1]);
    sum += part * __half2float(scales[row * (n / 64) + k / 32]);
  }
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}

struct alignas(16) Pack {
  half at[8];
};

__global__ void words(const unsigned* weights, const half* scales, const Pack* x, float* y, int n) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int k = lane; k < n / 8; k += 32) {
    unsigned word = weights[row * (n / 8) + k];
    Pack v = x[k];
    float part = 0;
    for (int j = 0; j < 8; ++j) part += (int(word >> 4 * j & 15) - 8) * __half2float(v.at[j]);
    sum += part * __half2float(scales[row * (n / 64) + k / 8]);
  }
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}
