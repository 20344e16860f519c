// One query per head against a cache kept in pages of 16 tokens; heads are 64 wide
#include <cuda_fp16.h>

template <class T> __device__ T warp_sum(T v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  return v;
}

struct State { float top, total; float2 sum; };

__device__ State attend(half2 query, const half2* k, const half2* v, const int* table, int from, int to, int step) {
  State s = {-1e30f, 0, {0, 0}};
  float2 q = __half22float2(query);
  for (int t = from; t < to; t += step) {
    int at = (table[t / 16] * 16 + t % 16) * 32 + threadIdx.x;
    float2 key = __half22float2(k[at]), value = __half22float2(v[at]);
    float score = warp_sum(q.x * key.x + q.y * key.y) / 8, top = fmaxf(s.top, score);
    float fade = __expf(s.top - top), p = __expf(score - top);
    s = {top, s.total * fade + p, {s.sum.x * fade + p * value.x, s.sum.y * fade + p * value.y}};
  }
  return s;
}

__global__ void warp_head(const half2* q, const half2* k, const half2* v, const int* table, half2* out, int tokens) {
  int head = blockIdx.x * blockDim.y + threadIdx.y, at = head * 32 + threadIdx.x;
  State s = attend(q[at], k, v, table + head * ((tokens + 15) / 16), 0, tokens, 1);
  out[at] = __floats2half2_rn(s.sum.x / s.total, s.sum.y / s.total);
}

__global__ void block_head(const half2* q, const half2* k, const half2* v, const int* table, half2* out, int tokens) {
  __shared__ State parts[4][32];
  int lane = threadIdx.x, at = blockIdx.x * 32 + lane;
  parts[threadIdx.y][lane] = attend(q[at], k, v, table + blockIdx.x * ((tokens + 15) / 16), threadIdx.y, tokens, 4);
  __syncthreads();
  if (threadIdx.y) return;
  float top = -1e30f, total = 0, x = 0, y = 0;
  for (int w = 0; w < 4; ++w) top = fmaxf(top, parts[w][lane].top);
  for (int w = 0; w < 4; ++w) {
    State s = parts[w][lane];
    float fade = __expf(s.top - top);
    total += fade * s.total, x += fade * s.sum.x, y += fade * s.sum.y;
  }
  out[at] = __floats2half2_rn(x / total, y / total);
}
