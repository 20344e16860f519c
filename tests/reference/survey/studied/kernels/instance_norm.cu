#include <cuda_fp16.h>

template <typename T>
__device__ T warp_sum(T v) {
  for (int step = 16; step > 0; step /= 2) v += __shfl_xor_sync(~0u, v, step);
  return v;
}

template <typename T>
__device__ T block_sum(T v) {
  __shared__ T of_warp[32];
  int lane = threadIdx.x % 32;
  v = warp_sum(v);
  if (lane == 0) of_warp[threadIdx.x / 32] = v;
  __syncthreads();
  v = lane < blockDim.x / 32 ? of_warp[lane] : 0;
  __syncthreads();
  return warp_sum(v);
}

template <typename T>
__device__ T tree_sum(T v, T* scratch) {
  scratch[threadIdx.x] = v;
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) scratch[threadIdx.x] += scratch[threadIdx.x + step];
    __syncthreads();
  }
  return scratch[0];
}

__global__ void three_passes(const half* in, half* out, int n) {
  __shared__ float first[256], second[256];
  in += blockIdx.x * n;
  out += blockIdx.x * n;
  float sum = 0, squares = 0;
  for (int k = threadIdx.x; k < n; k += blockDim.x) sum += __half2float(in[k]);
  float mean = tree_sum(sum, first) / n;
  for (int k = threadIdx.x; k < n; k += blockDim.x) {
    float d = __half2float(in[k]) - mean;
    squares += d * d;
  }
  float scale = rsqrtf(tree_sum(squares, second) / n + 1e-5f);
  for (int k = threadIdx.x; k < n; k += blockDim.x) out[k] = __float2half((__half2float(in[k]) - mean) * scale);
}

__global__ void pairs(const half2* in, half2* out, int n) {
  in += blockIdx.x * (n / 2);
  out += blockIdx.x * (n / 2);
  float sum = 0, squares = 0;
  for (int k = threadIdx.x; k < n / 2; k += blockDim.x) {
    float2 v = __half22float2(in[k]);
    sum += v.x + v.y;
    squares += v.x * v.x + v.y * v.y;
  }
  float mean = block_sum(sum) / n, scale = rsqrtf(block_sum(squares) / n - mean * mean + 1e-5f);
  half2 factor = __float2half2_rn(scale), shift = __float2half2_rn(-mean * scale);
  for (int k = threadIdx.x; k < n / 2; k += blockDim.x) out[k] = __hfma2(in[k], factor, shift);
}
