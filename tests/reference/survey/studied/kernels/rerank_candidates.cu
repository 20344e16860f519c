// Best score of each candidate over 16 queries, on 8-bit vectors
#include <mma.h>
using namespace nvcuda::wmma;

__global__ void packed(const int4* candidates, const int4* queries, int* best, int depth) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int parts = depth / 16, sum[16] = {};
  for (int k = 0; k < parts; ++k) {
    int4 c = candidates[i * parts + k];
    for (int j = 0; j < 16; ++j) {
      int4 q = queries[j * parts + k];
      sum[j] = __dp4a(c.x, q.x, __dp4a(c.y, q.y, __dp4a(c.z, q.z, __dp4a(c.w, q.w, sum[j]))));
    }
  }
  for (int j = 1; j < 16; ++j) sum[0] = max(sum[0], sum[j]);
  best[i] = sum[0];
}

__global__ void tensor(const signed char* candidates, const signed char* queries, int* best, int depth) {
  __shared__ __align__(32) int scores[8][16][16];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32, first = (blockIdx.x * 8 + warp) * 16;
  fragment<matrix_a, 16, 16, 16, signed char, row_major> q;
  fragment<matrix_b, 16, 16, 16, signed char, col_major> c;
  fragment<accumulator, 16, 16, 16, int> sum;
  fill_fragment(sum, 0);
  for (int k = 0; k < depth; k += 16) {
    load_matrix_sync(q, queries + k, depth);
    load_matrix_sync(c, candidates + first * depth + k, depth);
    mma_sync(sum, q, c, sum);
  }
  store_matrix_sync(scores[warp][0], sum, 16, mem_row_major);
  __syncwarp();
  if (lane >= 16) return;
  int top = scores[warp][0][lane];
  for (int j = 1; j < 16; ++j) top = max(top, scores[warp][j][lane]);
  best[first + lane] = top;
}
