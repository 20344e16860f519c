#include <mma.h>
using namespace nvcuda::wmma;

// One warp makes a 16 x 16 piece of c.
__global__ void multiply(const half* a,
    const half* b, float* c, int n) {
  fragment<matrix_a, 16, 16, 16, half,
           row_major> p;
  fragment<matrix_b, 16, 16, 16, half,
           row_major> q;
  fragment<accumulator, 16, 16, 16,
           float> sum;
  int x = blockIdx.x * 16;
  int y = blockIdx.y * 16;
  fill_fragment(sum, 0);
  for (int t = 0; t < n; t += 16) {
    load_matrix_sync(p, a + y * n + t, n);
    load_matrix_sync(q, b + t * n + x, n);
    mma_sync(sum, p, q, sum);
  }
  store_matrix_sync(c + y * n + x, sum, n,
                    mem_row_major);
}
