#include "wgmma.h"

// Four warps make a 64 x 64 piece of c.
__global__ void multiply(const half* a,
    const half* b, float* c, int n) {
  __shared__ Square sa, sb;
  int x = blockIdx.x * 64;
  int y = blockIdx.y * 64;
  float sum[32] = {};
  for (int t = 0; t < n; t += 64) {
    FETCH(sa, a + y * n + t, n);
    FETCH(sb, b + t * n + x, n);
    SHOW_TO_TENSOR_CORES();
    __syncthreads();
    WGMMA(sum, sa, sb);
    __syncthreads();
  }
  STORE(c + y * n + x, sum, n);
}
