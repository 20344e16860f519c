// bfloat16 activations times the vocabulary matrix, softly capped at 30
#include <cuda_bf16.h>
#include <cuda_pipeline.h>
#include <mma.h>
using namespace nvcuda::wmma;
using bf16 = __nv_bfloat16;
using Left = fragment<matrix_a, 16, 16, 16, bf16, row_major>;
using Right = fragment<matrix_b, 16, 16, 16, bf16, col_major>;
using Sum = fragment<accumulator, 16, 16, 16, float>;

__device__ void finish(Sum& sum, float* out, int n) {
  for (int e = 0; e < sum.num_elements; ++e) sum.x[e] = 30 * tanhf(sum.x[e] * (1.0f / 30));
  store_matrix_sync(out, sum, n, mem_row_major);
}

__device__ void step(Sum (&sum)[2][2], const bf16* x, const bf16* w, int pitch) {
  Left a[2];
  Right b[2];
  for (int r = 0; r < 2; ++r) {
    load_matrix_sync(a[r], x + r * 16 * pitch, pitch);
    load_matrix_sync(b[r], w + r * 16 * pitch, pitch);
  }
  for (int r = 0; r < 2; ++r)
    for (int c = 0; c < 2; ++c) mma_sync(sum[r][c], a[r], b[c], sum[r][c]);
}

__global__ void one_tile(const bf16* x, const bf16* w, float* out, int n, int depth) {
  int top = blockIdx.y * 32 + threadIdx.z * 16, left = blockIdx.x * 64 + threadIdx.y * 16;
  Left a;
  Right b;
  Sum sum;
  fill_fragment(sum, 0);
  for (int k = 0; k < depth; k += 16) {
    load_matrix_sync(a, x + top * depth + k, depth);
    load_matrix_sync(b, w + left * depth + k, depth);
    mma_sync(sum, a, b, sum);
  }
  finish(sum, out + top * n + left, n);
}

__global__ void four_tiles(const bf16* x, const bf16* w, float* out, int n, int depth) {
  int warp = threadIdx.x / 32, top = blockIdx.y * 64 + warp / 2 * 32, left = blockIdx.x * 64 + warp % 2 * 32;
  Sum sum[2][2];
  for (int e = 0; e < 4; ++e) fill_fragment(sum[e / 2][e % 2], 0);
  for (int k = 0; k < depth; k += 16) step(sum, x + top * depth + k, w + left * depth + k, depth);
#pragma unroll
  for (int e = 0; e < 4; ++e) finish(sum[e / 2][e % 2], out + (top + e / 2 * 16) * n + left + e % 2 * 16, n);
}

__global__ void two_stages(const bf16* x, const bf16* w, float* out, int n, int depth) {
  __shared__ __align__(32) bf16 xs[2][64][40], ws[2][64][40];
  int down = threadIdx.x / 64 * 32, across = threadIdx.x / 32 % 2 * 32, top = blockIdx.y * 64, left = blockIdx.x * 64;
  auto fetch = [&](int side, int base) {
    for (int row = threadIdx.x / 4, k = threadIdx.x % 4 * 8; row < 64; row += 32) {
      __pipeline_memcpy_async(&xs[side][row][k], x + (top + row) * depth + base + k, 16);
      __pipeline_memcpy_async(&ws[side][row][k], w + (left + row) * depth + base + k, 16);
    }
    __pipeline_commit();
  };
  Sum sum[2][2];
  for (int e = 0; e < 4; ++e) fill_fragment(sum[e / 2][e % 2], 0);
  fetch(0, 0);
  for (int base = 0, side = 0; base < depth; base += 32, side ^= 1) {
    __pipeline_wait_prior(0);
    __syncthreads();
    if (base + 32 < depth) fetch(side ^ 1, base + 32);
    for (int k = 0; k < 32; k += 16) step(sum, &xs[side][down][k], &ws[side][across][k], 40);
  }
  out += (top + down) * n + left + across;
#pragma unroll
  for (int e = 0; e < 4; ++e) finish(sum[e / 2][e % 2], out + e / 2 * 16 * n + e % 2 * 16, n);
}
