#include <cuda_fp16.h>

// The mean of the token vectors of each sentence, without the padding.
__global__ void thread_channel(const __half* tokens, const int* lengths, __half* out, int longest, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sentence = blockIdx.y, length = lengths[sentence];
  float sum = 0;
  for (int t = 0; t < length; ++t) sum += __half2float(tokens[(sentence * longest + t) * width + i]);
  out[sentence * width + i] = __float2half(sum / length);
}

__global__ void split_tokens(const __half2* tokens, const int* lengths, __half2* out, int longest, int width) {
  __shared__ float2 parts[4][32];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sentence = blockIdx.y, length = lengths[sentence];
  float2 sum = {0, 0};
  for (int t = threadIdx.y; t < length; t += 4) {
    float2 v = __half22float2(tokens[(sentence * longest + t) * width + i]);
    sum.x += v.x;
    sum.y += v.y;
  }
  parts[threadIdx.y][threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.y > 0) return;
  for (int p = 1; p < 4; ++p) {
    sum.x += parts[p][threadIdx.x].x;
    sum.y += parts[p][threadIdx.x].y;
  }
  out[sentence * width + i] = __floats2half2_rn(sum.x / length, sum.y / length);
}
