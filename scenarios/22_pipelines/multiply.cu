#include "hopper.h"

__global__ void multiply(
    const __grid_constant__ CUtensorMap a,
    const __grid_constant__ CUtensorMap b,
    float* c, int n, int rounds) {
  extern __shared__ Stage ring[];
  __shared__ Mbarrier full[STAGES];
  __shared__ Mbarrier empty[STAGES];
  if (threadIdx.x < STAGES) {
    INIT(full[threadIdx.x], 1);
    INIT(empty[threadIdx.x], 128);
  }
  __syncthreads();
  int x = blockIdx.x * 64;
  int y = blockIdx.y * 64;
  if (threadIdx.x == 128) {  // producer
    for (int r = 0; r < rounds; ++r) {
      int s = r % STAGES, k = r * 64;
      WAIT(empty[s], r / STAGES - 1);
      EXPECT(full[s], sizeof(Stage));
      TMA(ring[s].a, a, y, k, full[s]);
      TMA(ring[s].b, b, k, x, full[s]);
    }
  }
  if (threadIdx.x < 128) {  // consumers
    float sum[32] = {};
    for (int r = 0; r < rounds; ++r) {
      int s = r % STAGES;
      WAIT(full[s], r / STAGES);
      WGMMA(sum, ring[s].a, ring[s].b);
      ARRIVE(empty[s]);
    }
    STORE(c + y * n + x, sum, n);
  }
}
