#include <cuda_fp16.h>

__global__ void strips(const half* dy, float* db, int rows, int columns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int r = blockIdx.y; r < rows; r += gridDim.y) sum += __half2float(dy[r * columns + i]);
  atomicAdd(&db[i], sum);
}

__global__ void pairs(const half2* dy, float* db, int rows, int columns) {
  __shared__ float2 parts[16][32];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float2 sum = {0, 0};
  for (int r = y; r < rows; r += gridDim.y * 16) {
    float2 v = __half22float2(dy[r * (columns / 2) + x]);
    sum.x += v.x;
    sum.y += v.y;
  }
  parts[ty][tx] = sum;
  __syncthreads();
  if (ty > 0) return;
  for (int k = 1; k < 16; ++k) {
    sum.x += parts[k][tx].x;
    sum.y += parts[k][tx].y;
  }
  atomicAdd(&db[2 * x], sum.x);
  atomicAdd(&db[2 * x + 1], sum.y);
}
