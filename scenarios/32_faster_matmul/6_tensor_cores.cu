#include <mma.h>
using namespace nvcuda::wmma;

// Four warps, for 16 x 16 elements each.
__global__ void multiply(const half* a,
    const half* b, float* c, int n) {
  __shared__ __align__(32)
      half sa[32][136], sb[128][40];
  int y = threadIdx.x / 64 * 16;
  int x = threadIdx.x / 32 % 2 * 16;
  a += blockIdx.y * 32 * n;
  b += blockIdx.x * 32;
  c += blockIdx.y * 32 * n + blockIdx.x * 32;
  fragment<matrix_a, 16, 16, 16, half,
           row_major> p;
  fragment<matrix_b, 16, 16, 16, half,
           row_major> q;
  fragment<accumulator, 16, 16, 16, float> s;
  fill_fragment(s, 0);
  for (int t = 0; t < n; t += 128) {
    for (int i = 0; i < 4; ++i) {
      int k = 8 * (i * 128 + threadIdx.x);
      // An int4 moves 8 halves at once.
      (int4&)sa[k / 128][k % 128] =
        (int4&)a[k / 128 * n + t + k % 128];
      (int4&)sb[k / 32][k % 32] =
        (int4&)b[(t + k / 32) * n + k % 32];
    }
    __syncthreads();
    for (int k = 0; k < 128; k += 16) {
      load_matrix_sync(p, &sa[y][k], 136);
      load_matrix_sync(q, &sb[k][x], 40);
      mma_sync(s, p, q, s);
    }
    __syncthreads();
  }
  store_matrix_sync(c + y * n + x, s, n,
                    mem_row_major);
}
