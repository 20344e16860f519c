// Each kernel keeps one of Hopper's units busy, or waits for it again and again.
#include "hopper.cuh"

__global__ void own_mbarrier(int* out) {
  __shared__ Barrier barrier;
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
#pragma unroll 1
  for (int i = 0; i < 128; ++i) {
    arrive(&barrier);
    wait(&barrier, i);
  }
  out[threadIdx.x] = 1;
}

// Two warps wake each other in turn, and work in between.
__global__ void mbarrier_rally(float* out, int steps) {
  __shared__ Barrier barriers[2];
  const int warp = threadIdx.x / 32;
  if (threadIdx.x % 32 == 0) init(barriers + warp, 32);
  __syncthreads();
  float x = threadIdx.x;
#pragma unroll 1
  for (int i = 0; i < 64; ++i) {
    wait(barriers + warp, i + warp + 1);
#pragma unroll 1
    for (int step = 0; step < steps + i % 4; ++step) x = x * 0.5f + 1.0f;
    arrive(barriers + 1 - warp);
  }
  out[threadIdx.x] = x;
}

__global__ void fences(int* out) {
  __shared__ volatile int cells[1024];
#pragma unroll 1
  for (int i = 0; i < 128; ++i) {
    cells[threadIdx.x] = i;
    proxy_fence();
  }
  out[threadIdx.x] = cells[threadIdx.x];
}

template <int Stages>
__global__ void async_stream(const int4* in, int* out, int rounds) {
  __shared__ int4 stages[Stages][256];
  in += blockIdx.x * rounds * 256 + threadIdx.x;
  int sum = 0;
#pragma unroll 1
  for (int i = 1 - Stages; i < rounds; ++i) {
    const int next = i + Stages - 1;
    if (next < rounds) copy_16(&stages[next % Stages][threadIdx.x], in + next * 256);
    commit_copies();
    await_copies<Stages - 1>();
    if (i >= 0) sum += stages[i % Stages][threadIdx.x].x;
  }
  out[blockIdx.x * 256 + threadIdx.x] = sum;
}

// Blocks go round `span` pieces of their own, or all round the same ones.
template <int Stages>
__global__ void bulk_stream(const char* in, int* out, int bytes, int rounds, int span, int is_own) {
  __shared__ Barrier full[Stages];
  char* stages = dynamic_shared<char>();
  for (Barrier& barrier : full) init(&barrier, 1);
  proxy_fence();
  in += (size_t)is_own * blockIdx.x * span * bytes;
#pragma unroll 1
  for (int i = 0; i < rounds + Stages; ++i) {
    const int stage = i % Stages;
    if (i >= Stages) wait(full + stage, i / Stages - 1);
    if (i >= rounds) continue;
    expect(full + stage, bytes);
    bulk_load(stages + stage * bytes, in + (i & (span - 1)) * bytes, bytes, full + stage);
  }
  out[blockIdx.x] = *(int*)stages;
}

template <int Stages>
__global__ void box_stream(const __grid_constant__ TensorMap in, int* out, int width, int height, int rounds) {
  __shared__ Barrier full[Stages];
  int* stages = dynamic_shared<int>();
  for (Barrier& barrier : full) init(&barrier, 1);
  proxy_fence();
#pragma unroll 1
  for (int i = 0; i < rounds + Stages; ++i) {
    const int stage = i % Stages;
    if (i >= Stages) wait(full + stage, i / Stages - 1);
    if (i >= rounds) continue;
    expect(full + stage, 4 * width * height);
    box_load(stages + stage * width * height, in, i * width & 511, blockIdx.x * height, full + stage);
  }
  out[blockIdx.x] = *stages;
}

template <bool Adds>
__global__ void bulk_stores(float* out, int count, int rounds) {
  float* values = dynamic_shared<float>();
  for (int i = threadIdx.x; i < count; i += blockDim.x) values[i] = i % 251;
  proxy_fence();
  __syncthreads();
  if (threadIdx.x != 0) return;
#pragma unroll 1
  for (int i = 0; i < rounds; ++i) {
    float* to = out + (blockIdx.x * rounds + i) * count;
    Adds ? bulk_add(to, values, 4 * count) : bulk_store(to, values, 4 * count);
    commit_stores();
    await_stores<0>();
  }
}

__global__ void box_copy(const __grid_constant__ TensorMap in, const __grid_constant__ TensorMap out) {
  __shared__ Barrier full;
  float* tile = dynamic_shared<float>();
  init(&full, 1);
  proxy_fence();
  expect(&full, 64 * 64 * 4);
  box_load(tile, in, blockIdx.x * 64, blockIdx.y * 64, &full);
  wait(&full, 0);
  box_store(out, blockIdx.x * 64, blockIdx.y * 64, tile);
  commit_stores();
  await_stores<0>();
}

template <int N, int Left>
__global__ void __launch_bounds__(256) products(float* out) {
  __half* tiles = dynamic_shared<__half>();
  for (int i = threadIdx.x; i < (64 + N) * 8; i += blockDim.x) ((int4*)tiles)[i] = {0x3c00, 0, 0x3c00, 0};
  proxy_fence();
  __syncthreads();
  float d[N / 2] = {};
  pin(d);
#pragma unroll 1
  for (int i = 0; i < 64; ++i) {
    multiply_tiles(d, tiles, tiles + 64 * 64);
    await_products<Left>();
  }
  await_products<0>();
  store_sums(d, out + threadIdx.x / 128 * 64 * N, N);
}

// One warp fetches, and a warpgroup makes a tile of 64 by 128.
template <int Stages>
__global__ void __launch_bounds__(160) fed_products(const __grid_constant__ TensorMap a, const __grid_constant__ TensorMap b,
                                                    float* c, int steps) {
  __shared__ Barrier full[Stages], empty[Stages];
  auto stages = dynamic_shared<__half[192 * 64]>();
  if (threadIdx.x < Stages) init(full + threadIdx.x, 1), init(empty + threadIdx.x, 128);
  proxy_fence();
  __syncthreads();
  if (threadIdx.x == 128) {
    for (int i = 0; i < steps; ++i) {
      const int stage = i % Stages;
      if (i >= Stages) wait(empty + stage, i / Stages - 1);
      expect(full + stage, sizeof stages[0]);
      box_load(stages[stage], a, i * 64, blockIdx.y * 64, full + stage);
      box_load(stages[stage] + 64 * 64, b, i * 64, blockIdx.x * 128, full + stage);
    }
  } else if (threadIdx.x < 128) {
    float d[64] = {};
    pin(d);
    for (int i = 0; i < steps; ++i) {
      const int stage = i % Stages;
      wait(full + stage, i / Stages);
      multiply_tiles(d, stages[stage], stages[stage] + 64 * 64);
      await_products<0>();
      arrive(empty + stage);
    }
    store_sums(d, c + (blockIdx.y * 64 * gridDim.x + blockIdx.x) * 128, gridDim.x * 128);
  }
}

template <bool IsRelaxed>
__global__ void __cluster_dims__(4) cluster_barriers(int* out, int rounds) {
#pragma unroll 1
  for (int i = 0; i < rounds; ++i) {
    if (IsRelaxed) {
      asm volatile("barrier.cluster.arrive.relaxed;\nbarrier.cluster.wait;" ::: "memory");
    } else {
      cluster_sync();
    }
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

__global__ void __cluster_dims__(2) remote_chain(int* out) {
  __shared__ int next[32];
  next[threadIdx.x] = (threadIdx.x + 1) % 32;
  cluster_sync();
  const int* theirs = in_block(next, cluster_rank() ^ 1);
  int at = threadIdx.x;
#pragma unroll 1
  for (int i = 0; i < 128; ++i) at = theirs[at];
  out[blockIdx.x * 32 + threadIdx.x] = at;
  cluster_sync();
}

__global__ void __cluster_dims__(4) remote_stream(int* out, int stride) {
  __shared__ int values[4096];
  for (int i = threadIdx.x; i < 4096; i += 512) values[i] = i;
  cluster_sync();
  const int* theirs = in_block(values, (cluster_rank() + 1) % 4);
  int sum = 0;
#pragma unroll 4
  for (int i = 0; i < 32; ++i) sum += theirs[(threadIdx.x * stride + i * 32) % 4096];
  out[blockIdx.x * 512 + threadIdx.x] = sum;
  cluster_sync();
}

__global__ void __cluster_dims__(2) remote_atomics(int* out, int stride) {
  __shared__ int counts[2048];
  for (int i = threadIdx.x; i < 2048; i += 256) counts[i] = 0;
  cluster_sync();
#pragma unroll 1
  for (int i = 0; i < 16; ++i) atomicAdd(in_block(counts, threadIdx.x % 2) + (threadIdx.x * stride + i) % 2048, 1);
  cluster_sync();
  out[blockIdx.x * 256 + threadIdx.x] = counts[threadIdx.x];
}

// All blocks of a row fetch the same boxes of A, and all of a column the same of B, as in a matrix product.
__global__ void shared_boxes(const __grid_constant__ TensorMap a, const __grid_constant__ TensorMap b, int* out, int steps) {
  __shared__ Barrier full[3];
  auto stages = dynamic_shared<int[2][128 * 32]>();
  for (Barrier& barrier : full) init(&barrier, 1);
  proxy_fence();
#pragma unroll 1
  for (int i = 0; i < steps + 3; ++i) {
    if (i >= 3) wait(full + i % 3, i / 3 - 1);
    if (i >= steps) continue;
    expect(full + i % 3, sizeof stages[0]);
    box_load(stages[i % 3][0], a, i * 32, blockIdx.y * 128, full + i % 3);
    box_load(stages[i % 3][1], b, i * 32, blockIdx.x * 128, full + i % 3);
  }
  out[blockIdx.y * gridDim.x + blockIdx.x] = stages[0][0][0];
}

__global__ void __cluster_dims__(2) remote_rally(int* out) {
  __shared__ Barrier barrier;
  init(&barrier, 1);
  cluster_sync();
  const int rank = cluster_rank();
#pragma unroll 1
  for (int i = 0; i < 64; ++i) {
    wait(&barrier, i + rank + 1);
    arrive_in_block(&barrier, rank ^ 1);
  }
  out[blockIdx.x] = 1;
  cluster_sync();
}

// Each block fetches its share of every piece for the whole cluster.
template <int Blocks>
__global__ void __cluster_dims__(Blocks) multicast_stream(const char* in, int* out, int rounds) {
  constexpr int kStages = 4, kBytes = 32768, kShare = kBytes / Blocks;
  __shared__ Barrier full[kStages], empty[kStages];
  char* stages = dynamic_shared<char>();
  for (int i = 0; i < kStages; ++i) init(full + i, 1), init(empty + i, Blocks);
  proxy_fence();
  cluster_sync();
  const int at = cluster_rank() * kShare;
  in += blockIdx.x / Blocks * 4 * kBytes;
#pragma unroll 1
  for (int i = 0; i < rounds + kStages; ++i) {
    const int stage = i % kStages;
    if (i >= kStages) {
      wait(full + stage, i / kStages - 1);
      for (int rank = 0; rank < Blocks; ++rank) arrive_in_block(empty + stage, rank);
      wait(empty + stage, i / kStages - 1);
    }
    if (i >= rounds) continue;
    expect(full + stage, kBytes);
    bulk_load_to_all(stages + stage * kBytes + at, in + i % 4 * kBytes + at, kShare, full + stage, (1 << Blocks) - 1);
  }
  out[blockIdx.x] = *(int*)stages;
  cluster_sync();
}
