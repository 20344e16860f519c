// C = A × Bᵀ with wgmma, in ever better ways, and attention.
#include "../../waits/kernels/hopper.cuh"

// Fetches, waits and multiplies, one after the other.
__global__ void __launch_bounds__(128) step_by_step(const __grid_constant__ TensorMap a, const __grid_constant__ TensorMap b,
                                                    float* c, int n, int depth) {
  __shared__ Barrier full;
  __half* tiles = dynamic_shared<__half>();
  if (threadIdx.x == 0) init(&full, 1);
  proxy_fence();
  __syncthreads();
  float d[32] = {};
  pin(d);
  for (int k = 0; k < depth; k += 64) {
    if (threadIdx.x == 0) {
      expect(&full, 2 * 8192);
      box_load(tiles, a, k, blockIdx.y * 64, &full);
      box_load(tiles + 4096, b, k, blockIdx.x * 64, &full);
    }
    wait(&full, k / 64);
    multiply_tiles(d, tiles, tiles + 4096);
    await_products<0>();
    __syncthreads();
  }
  store_sums(d, c + blockIdx.y * 64 * n + blockIdx.x * 64, n);
}

// Two warpgroups make 128 by 128. They fetch by cp.async, and swizzle by hand.
__global__ void __launch_bounds__(256) fed_by_cp_async(const __half* a, const __half* b, float* c, int n, int depth) {
  auto stages = dynamic_shared<__half[256][64]>();
  const int t = threadIdx.x, steps = depth / 64;
  const auto fetch = [&](int step) {
    if (step < steps) {
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const int row = t / 8 + 32 * i, to = (t % 8 ^ row % 8) * 8, from = step * 64 + t % 8 * 8;
        copy_16(&stages[step % 3][row][to], a + (blockIdx.y * 128 + row) * depth + from);
        copy_16(&stages[step % 3][128 + row][to], b + (blockIdx.x * 128 + row) * depth + from);
      }
    }
    commit_copies();
  };
  float d[64] = {};
  pin(d);
  fetch(0);
  fetch(1);
  for (int step = 0; step < steps; ++step) {
    await_copies<1>();
    proxy_fence();
    __syncthreads();
    multiply_tiles(d, stages[step % 3][t / 128 * 64], stages[step % 3][128]);
    fetch(step + 2);
    await_products<0>();
  }
  store_sums(d, c + (blockIdx.y * 128 + t / 128 * 64) * n + blockIdx.x * 128, n);
}

// One warpgroup fetches and two multiply, for tiles of 128 by N, as many as fall to the block.
// The blocks of a cluster make tiles one above the other, and each fetches its share of B for all.
template <int N, int Blocks>
__device__ void specialised(const TensorMap& a, const TensorMap& b, float* c, int m, int n, int depth) {
  constexpr int kStages = 4;
  __shared__ Barrier full[kStages], empty[kStages];
  auto stages = dynamic_shared<__half[128 + N][64]>();
  if (threadIdx.x < kStages) init(full + threadIdx.x, 1), init(empty + threadIdx.x, 8 * Blocks);
  proxy_fence();
  Blocks > 1 ? cluster_sync() : __syncthreads();
  const int group = __shfl_sync(~0U, threadIdx.x / 128, 0), tiles = m / 128 * (n / N), steps = depth / 64;
  int turn = 0;
  if (threadIdx.x == 0) {
    for (int tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
      const int top = tile % (m / 128) * 128, left = tile / (m / 128) * N, share = tile % Blocks * (N / Blocks);
      for (int step = 0; step < steps; ++step, ++turn) {
        const int stage = turn % kStages;
        wait(empty + stage, turn / kStages + 1);
        expect(full + stage, sizeof stages[0]);
        box_load(stages[stage], a, step * 64, top, full + stage);
        if (Blocks == 1) box_load(stages[stage][128], b, step * 64, left, full + stage);
        if (Blocks > 1) box_load_to_all(stages[stage][128 + share], b, step * 64, left + share, full + stage, (1 << Blocks) - 1);
      }
    }
  } else if (group > 0) {
    const auto give_back = [&](int old) {
      if (threadIdx.x % 32 >= Blocks) return;
      Blocks > 1 ? arrive_in_block(empty + old % kStages, threadIdx.x % 32) : arrive(empty + old % kStages);
    };
    for (int tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
      float d[N / 2] = {};
      pin(d);
      for (int step = 0; step < steps; ++step, ++turn) {
        wait(full + turn % kStages, turn / kStages);
        multiply_tiles(d, stages[turn % kStages][(group - 1) * 64], stages[turn % kStages][128]);
        await_products<1>();
        if (step > 0) give_back(turn - 1);
      }
      await_products<0>();
      give_back(turn - 1);
      store_sums(d, c + (tile % (m / 128) * 128 + (group - 1) * 64) * n + tile / (m / 128) * N, n);
    }
  }
  if (Blocks > 1) cluster_sync();
}

template <int N>
__global__ void __launch_bounds__(384) producer_and_consumers(const __grid_constant__ TensorMap a,
                                                              const __grid_constant__ TensorMap b, float* c, int m, int n, int depth) {
  specialised<N, 1>(a, b, c, m, n, depth);
}

__global__ void __launch_bounds__(384) __cluster_dims__(2)
    shared_by_pairs(const __grid_constant__ TensorMap a, const __grid_constant__ TensorMap b, float* c, int m, int n, int depth) {
  specialised<256, 2>(a, b, c, m, n, depth);
}

// 64 queries for each block, with 64 features. The weights go straight from one product's sums into the next.
__global__ void __launch_bounds__(128) attention(const __grid_constant__ TensorMap q, const __grid_constant__ TensorMap k,
                                                 const __grid_constant__ TensorMap v, float* out, int keys) {
  __shared__ Barrier full[2];
  auto tiles = dynamic_shared<__half[64 * 64]>();
  const auto fetch = [&](int i) {
    expect(full + i % 2, i == 0 ? 3 * 8192 : 2 * 8192);
    box_load(tiles[i % 2], k, 0, i * 64, full + i % 2);
    box_load(tiles[2 + i % 2], v, i * 64, 0, full + i % 2);
  };
  if (threadIdx.x == 0) {
    init(full, 1), init(full + 1, 1);
    proxy_fence();
    fetch(0);
    box_load(tiles[4], q, 0, blockIdx.x * 64, full);
  }
  float d[32] = {}, totals[2] = {};
  for (int i = 0; i < keys / 64; ++i) {
    __syncthreads();
    if (threadIdx.x == 0 && i + 1 < keys / 64) fetch(i + 1);
    wait(full + i % 2, i / 2);
    float scores[32] = {};
    pin(scores);
    multiply_tiles(scores, tiles[4], tiles[i % 2]);
    await_products<0>();
    pin(scores);
    unsigned weights[16];
#pragma unroll
    for (int j = 0; j < 16; ++j) {
      const float x = __expf(scores[2 * j] / 64), y = __expf(scores[2 * j + 1] / 64);
      totals[j % 2] += x + y;
      const __half2 pair = __floats2half2_rn(x, y);
      weights[j] = *(const unsigned*)&pair;
      asm volatile("" : "+r"(weights[j])::"memory");
    }
    pin(d);
    product_fence();
#pragma unroll
    for (int j = 0; j < 4; ++j) multiply(d, weights + 4 * j, tiles[2 + i % 2] + 16 * j);
    commit_products();
    await_products<0>();
    pin(d);
  }
  for (float& total : totals) {
    total += __shfl_xor_sync(~0U, total, 1);
    total = 1 / (total + __shfl_xor_sync(~0U, total, 2));
  }
#pragma unroll
  for (int i = 0; i < 32; ++i) d[i] *= totals[i / 2 % 2];
  store_sums(d, out + blockIdx.x * 64 * 64, 64);
}
