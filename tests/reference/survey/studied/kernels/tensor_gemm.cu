#include <mma.h>
using namespace nvcuda::wmma;
// Each warp makes T by T fragments.
template <int T>
__global__ void fragments(const half* a, const half* b, float* c, int n) {
  int x = blockIdx.x * 16 * T, y = (blockIdx.y * blockDim.y + threadIdx.y) * 16 * T;
  fragment<accumulator, 16, 16, 16, float> v[T][T];
  fragment<matrix_a, 16, 16, 16, half, row_major> p[T];
  fragment<matrix_b, 16, 16, 16, half, col_major> q[T];
  for (int j = 0; j < T * T; ++j) fill_fragment(v[j / T][j % T], 0);
  for (int k = 0; k < n; k += 16) {
    for (int j = 0; j < T; ++j) {
      load_matrix_sync(p[j], a + (y + 16 * j) * n + k, n);
      load_matrix_sync(q[j], b + (x + 16 * j) * n + k, n);
    }
    for (int j = 0; j < T * T; ++j) mma_sync(v[j / T][j % T], p[j / T], q[j % T], v[j / T][j % T]);
  }
  for (int j = 0; j < T * T; ++j)
    store_matrix_sync(c + (y + j / T * 16) * n + x + j % T * 16, v[j / T][j % T], n, mem_row_major);
}
