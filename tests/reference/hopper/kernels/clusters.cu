// Blocks that use each other's shared memory.
#include "../../waits/kernels/hopper.cuh"

// Each of a cluster's four blocks keeps a quarter of the bins.
__global__ void __cluster_dims__(4) spread_histogram(const int* in, int* totals, int count) {
  __shared__ int bins[1024];
  for (int i = threadIdx.x; i < 1024; i += blockDim.x) bins[i] = 0;
  cluster_sync();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    atomicAdd(in_block(bins, in[i] / 1024) + in[i] % 1024, 1);
  cluster_sync();
  for (int i = threadIdx.x; i < 1024; i += blockDim.x) atomicAdd(totals + cluster_rank() * 1024 + i, bins[i]);
}

// A cluster of eight takes a row of 8,192, and subtracts its mean.
__global__ void __cluster_dims__(8) centred_rows(const float4* in, float4* out) {
  __shared__ float partial[8], own;
  const int at = blockIdx.x * 256 + threadIdx.x, lane = threadIdx.x % 32;
  const auto over_warp = [](float x) {
    for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(~0U, x, step);
    return x;
  };
  const float4 x = in[at];
  const float sum = over_warp(x.x + x.y + x.z + x.w);
  if (lane == 0) partial[threadIdx.x / 32] = sum;
  __syncthreads();
  const float block_sum = over_warp(lane < 8 ? partial[lane] : 0);
  if (threadIdx.x == 0) own = block_sum;
  cluster_sync();
  const float mean = over_warp(lane < 8 ? *in_block(&own, lane) : 0) / 8192;
  out[at] = {x.x - mean, x.y - mean, x.z - mean, x.w - mean};
  cluster_sync();
}

// A plate in four strips of 16 rows. Each step reads the neighbours' edges.
__global__ void __cluster_dims__(4) heat_in_strips(float* plate, int steps) {
  __shared__ float strips[2][16][128];
  const int x = threadIdx.x, rank = cluster_rank();
  plate += blockIdx.x * 16 * 128 + x;
  for (int y = 0; y < 16; ++y) strips[0][y][x] = plate[y * 128];
  cluster_sync();
  for (int step = 0; step < steps; ++step) {
    auto& old = strips[step % 2];
    const float above = *in_block(&old[15][x], (rank + 3) % 4), below = *in_block(&old[0][x], (rank + 1) % 4);
#pragma unroll
    for (int y = 0; y < 16; ++y) {
      strips[1 - step % 2][y][x] = 0.25f * ((y > 0 ? old[y - 1][x] : above) + (y < 15 ? old[y + 1][x] : below) +
                                            old[y][(x + 1) % 128] + old[y][(x + 127) % 128]);
    }
    cluster_sync();
  }
  for (int y = 0; y < 16; ++y) plate[y * 128] = strips[steps % 2][y][x];
}
