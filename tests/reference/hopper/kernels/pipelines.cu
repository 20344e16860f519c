// Kernels that fetch their next inputs while they work on the last.
#include "../../waits/kernels/hopper.cuh"

// A tile of 64 by 64 floats for each block, 4 by 4 for each thread, and two buffers.
__global__ void __launch_bounds__(256) sgemm_two_buffers(const float* a, const float* b, float* c, int n, int depth) {
  __shared__ __align__(16) float as[2][64][16], bs[2][16][64];
  const int t = threadIdx.x, row = t / 16 * 4, column = t % 16 * 4;
  a += (blockIdx.y * 64 + t / 4) * depth + t % 4 * 4;
  b += t / 16 * n + blockIdx.x * 64 + column;
  const auto fetch = [&](int step) {
    copy_16(&as[step % 2][t / 4][t % 4 * 4], a + step * 16);
    copy_16(&bs[step % 2][t / 16][column], b + step * 16 * n);
    commit_copies();
  };
  float4 sums[4] = {};
  fetch(0);
  for (int step = 0; step < depth / 16; ++step) {
    await_copies<0>();
    __syncthreads();
    if (step + 1 < depth / 16) fetch(step + 1);
#pragma unroll
    for (int k = 0; k < 16; ++k) {
      const float4 y = *(float4*)&bs[step % 2][k][column];
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const float x = as[step % 2][row + i][k];
        sums[i].x += x * y.x, sums[i].y += x * y.y, sums[i].z += x * y.z, sums[i].w += x * y.w;
      }
    }
  }
  for (int i = 0; i < 4; ++i) *(float4*)(c + (blockIdx.y * 64 + row + i) * n + blockIdx.x * 64 + column) = sums[i];
}

// Ampere's way: three stages of cp.async, ldmatrix and mma. Each warp makes 32 by 32 of a tile of 64 by 64.
__global__ void __launch_bounds__(128) mma_three_stages(const __half* a, const __half* b, float* c, int n, int depth) {
  __shared__ __align__(16) __half tiles[3][2][64][40];
  const int t = threadIdx.x, lane = t % 32, top = t / 64 * 32, left = t / 32 % 2 * 32, steps = depth / 32;
  const auto fetch = [&](int step) {
    for (int row = t / 4; step < steps && row < 64; row += 32) {
      copy_16(&tiles[step % 3][0][row][t % 4 * 8], a + (blockIdx.y * 64 + row) * depth + step * 32 + t % 4 * 8);
      copy_16(&tiles[step % 3][1][row][t % 4 * 8], b + (blockIdx.x * 64 + row) * depth + step * 32 + t % 4 * 8);
    }
    commit_copies();
  };
  const auto fragments = [](unsigned* r, const __half* from) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"(address(from)) : "memory");
  };
  float d[2][4][4] = {};
  fetch(0);
  fetch(1);
  for (int step = 0; step < steps; ++step) {
    await_copies<1>();
    __syncthreads();
    fetch(step + 2);
#pragma unroll
    for (int k = 0; k < 32; k += 16) {
      unsigned x[2][4], y[2][4];
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        fragments(x[i], &tiles[step % 3][0][top + i * 16 + lane % 16][k + lane / 16 * 8]);
        fragments(y[i], &tiles[step % 3][1][left + i * 16 + lane % 16][k + lane / 16 * 8]);
      }
#pragma unroll
      for (int i = 0; i < 8; ++i) {
        float* sum = d[i / 4][i % 4];
        const unsigned *p = x[i / 4], *q = y[i % 4 / 2] + i % 2;
        asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
            : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
            : "r"(p[0]), "r"(p[1]), "r"(p[2]), "r"(p[3]), "r"(q[0]), "r"(q[2]));
      }
    }
  }
  c += (blockIdx.y * 64 + top + lane / 4) * n + blockIdx.x * 64 + left + lane % 4 * 2;
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    const float* sum = d[i / 8][i / 2 % 4] + i % 2 * 2;
    *(float2*)(c + (i / 8 * 16 + i % 2 * 8) * n + i / 2 % 4 * 8) = {sum[0], sum[1]};
  }
}

// Rows of a table are gathered by cp.async, which an mbarrier counts, and added up.
__global__ void __launch_bounds__(128) gathered_rows(const float* table, const int* rows, float* out, int count) {
  __shared__ float stages[2][4][128];
  __shared__ Barrier full[2];
  if (threadIdx.x < 2) init(full + threadIdx.x, 128);
  __syncthreads();
  rows += blockIdx.x * count;
  float sum = 0;
  for (int i = 0; i <= count / 4; ++i) {
    if (i < count / 4) {
      for (int j = 0; j < 4; ++j) copy_4(&stages[i % 2][j][threadIdx.x], table + rows[4 * i + j] * 128 + threadIdx.x);
      arrive_after_copies(full + i % 2);
    }
    if (i == 0) continue;
    wait(full + (i - 1) % 2, (i - 1) / 2);
    for (int j = 0; j < 4; ++j) sum += stages[(i - 1) % 2][j][127 - threadIdx.x];
    __syncthreads();
  }
  out[blockIdx.x * 128 + threadIdx.x] = sum;
}

// Pieces of 1,024 floats come and go by bulk copies, three at a time.
__global__ void __launch_bounds__(256) bulk_saxpy(const float* x, const float* y, float* out, int pieces) {
  __shared__ __align__(128) float4 xs[3][256], ys[3][256], results[2][256];
  __shared__ Barrier full[3];
  const int t = threadIdx.x;
  const auto place = [&](int i) { return (i * gridDim.x + blockIdx.x) * 1024; };
  const auto fetch = [&](int i) {
    expect(full + i % 3, 8192);
    bulk_load(xs[i % 3], x + place(i), 4096, full + i % 3);
    bulk_load(ys[i % 3], y + place(i), 4096, full + i % 3);
  };
  if (t < 3) init(full + t, 1);
  proxy_fence();
  __syncthreads();
  for (int i = 0; t == 0 && i < 3; ++i) fetch(i);
  for (int i = 0; i < pieces; ++i) {
    wait(full + i % 3, i / 3);
    const float4 p = xs[i % 3][t], q = ys[i % 3][t];
    results[i % 2][t] = {2 * p.x + q.x, 2 * p.y + q.y, 2 * p.z + q.z, 2 * p.w + q.w};
    proxy_fence();
    if (t == 0) await_stores<0>();
    __syncthreads();
    if (t != 0) continue;
    bulk_store(out + place(i), results[i % 2], 4096);
    commit_stores();
    if (i + 3 < pieces) fetch(i + 3);
  }
  if (t == 0) await_stores<0>();
}

// Boxes of 32 by 32, swizzled both ways.
__global__ void __launch_bounds__(256) box_transpose(const __grid_constant__ TensorMap in, const __grid_constant__ TensorMap out) {
  __shared__ Barrier full;
  float* from = dynamic_shared<float>();
  float* to = from + 1024;
  const auto at = [](int row, int column) { return row * 32 + (column ^ row % 8 * 4); };
  if (threadIdx.x == 0) {
    init(&full, 1);
    proxy_fence();
    expect(&full, 4096);
    box_load(from, in, blockIdx.x * 32, blockIdx.y * 32, &full);
  }
  __syncthreads();
  wait(&full, 0);
  for (int row = threadIdx.x / 32; row < 32; row += 8) to[at(threadIdx.x % 32, row)] = from[at(row, threadIdx.x % 32)];
  proxy_fence();
  __syncthreads();
  if (threadIdx.x != 0) return;
  box_store(out, blockIdx.y * 32, blockIdx.x * 32, to);
  commit_stores();
  await_stores<0>();
}

// A box of 72 by 34 holds a tile of 64 by 32 with its border, which is zeros outside the picture.
__global__ void __launch_bounds__(256) box_blur(const __grid_constant__ TensorMap in, float* out) {
  __shared__ __align__(128) float tile[34][72];
  __shared__ Barrier full;
  if (threadIdx.x == 0) {
    init(&full, 1);
    proxy_fence();
    expect(&full, sizeof tile);
    box_load(tile, in, blockIdx.x * 64 - 4, blockIdx.y * 32 - 1, &full);
  }
  __syncthreads();
  wait(&full, 0);
  const int x = threadIdx.x % 64;
  for (int y = threadIdx.x / 64; y < 32; y += 4) {
    float sum = 0;
    for (int i = 0; i < 9; ++i) sum += tile[y + i / 3][x + 3 + i % 3];
    out[((blockIdx.y * 32 + y) * gridDim.x + blockIdx.x) * 64 + x] = sum;
  }
}

// Each block adds up its rows, and adds that to the totals with one bulk reduction.
__global__ void __launch_bounds__(512) column_sums(const float* in, float* totals, int rows) {
  __shared__ __align__(128) float sums[512];
  float sum = 0;
  for (int row = 0; row < rows; ++row) sum += in[(blockIdx.x * rows + row) * 512 + threadIdx.x];
  sums[threadIdx.x] = sum;
  proxy_fence();
  __syncthreads();
  if (threadIdx.x != 0) return;
  bulk_add(totals, sums, sizeof sums);
  commit_stores();
  await_stores<0>();
}
