#include <mma.h>
using namespace nvcuda::wmma;
// Four warps make 32 by 32 results from shared memory.
template <int Pad>
__global__ void staged(const half* a, const half* b, float* c, int n) {
  __shared__ __align__(32) half p[32][64 + Pad], q[32][64 + Pad];
  int t = threadIdx.x, x = t / 32 % 2 * 16, y = t / 64 * 16;
  fragment<accumulator, 16, 16, 16, float> v;
  fragment<matrix_a, 16, 16, 16, half, row_major> f;
  fragment<matrix_b, 16, 16, 16, half, col_major> g;
  fill_fragment(v, 0);
  for (int m = 0; m < n; m += 64) {
    for (int r = t / 8; r < 32; r += 16) {
      *(int4*)&p[r][t % 8 * 8] = *(const int4*)&a[(blockIdx.y * 32 + r) * n + m + t % 8 * 8];
      *(int4*)&q[r][t % 8 * 8] = *(const int4*)&b[(blockIdx.x * 32 + r) * n + m + t % 8 * 8];
    }
    __syncthreads();
    for (int k = 0; k < 64; k += 16) {
      load_matrix_sync(f, &p[y][k], 64 + Pad);
      load_matrix_sync(g, &q[x][k], 64 + Pad);
      mma_sync(v, f, g, v);
    }
    __syncthreads();
  }
  store_matrix_sync(c + (blockIdx.y * 32 + y) * n + blockIdx.x * 32 + x, v, n, mem_row_major);
}
