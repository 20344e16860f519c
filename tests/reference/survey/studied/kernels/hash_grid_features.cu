// Interpolates two half-precision features from a hashed plane grid at each of 8 resolutions
#include <cuda_fp16.h>
struct Point { float x, y; };

__device__ half2 sample(const half2* table, Point p, int level, unsigned slots) {
  float scale = powf(1.6f, level) * 0.016f, x = p.x * scale, y = p.y * scale;
  unsigned cx = x, cy = y;
  half2 sum = __float2half2_rn(0);
  for (int corner = 0; corner < 4; ++corner) {
    int dx = corner % 2, dy = corner / 2;
    float weight = (dx ? x - cx : 1 - (x - cx)) * (dy ? y - cy : 1 - (y - cy));
    unsigned slot = ((cx + dx) ^ (cy + dy) * 1000003u) % slots;
    sum = __hfma2(__float2half2_rn(weight), table[level * slots + slot], sum);
  }
  return sum;
}

__global__ void per_feature(const Point* points, const half2* table, half2* out, int n, unsigned slots) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n * 8) out[i] = sample(table, points[i / 8], i % 8, slots);
}

__global__ void per_level(const Point* points, const half2* table, half2* out, int n, unsigned slots) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[blockIdx.y * n + i] = sample(table, points[i], blockIdx.y, slots);
}

__global__ void per_point(const Point* points, const half2* __restrict__ table, half2* out, int n, unsigned slots) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  Point p = points[i];
#pragma unroll
  for (int level = 0; level < 8; ++level) out[level * n + i] = sample(table, p, level, slots);
}
