#include <cstdio>
#define TILE 32
static float host_in[64][64], host_out[64][64];
__global__ void transpose(const float* in, float* out, int n) {
  __shared__ float t[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * TILE + tx, y = blockIdx.y * TILE + ty;
  if (x < n && y < n) t[ty][tx ^ ty] = in[y * n + x];
  __syncthreads();
  x = blockIdx.y * TILE + tx, y = blockIdx.x * TILE + ty;
  if (x < n && y < n) out[y * n + x] = t[tx][ty ^ tx];
}
