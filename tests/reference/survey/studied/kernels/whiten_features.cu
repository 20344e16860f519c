// Multiplies every row of 32 features by one 32 x 32 matrix
#include <mma.h>
using namespace nvcuda::wmma;

__global__ void by_shuffle(const float* x, const float* w, float* y, int rows) {
  int lane = threadIdx.x;
  float column[32];
  for (int k = 0; k < 32; ++k) column[k] = w[k * 32 + lane];
  for (int row = blockIdx.x * blockDim.y + threadIdx.y; row < rows; row += gridDim.x * blockDim.y) {
    float own = x[row * 32 + lane], sum = 0;
    for (int k = 0; k < 32; ++k) sum += __shfl_sync(~0u, own, k) * column[k];
    y[row * 32 + lane] = sum;
  }
}

__global__ void tensor(const float* x, const float* w, float* y, int rows) {
  int top = (blockIdx.x * blockDim.y + threadIdx.y) * 16;
  if (top >= rows) return;
  fragment<matrix_a, 16, 16, 8, precision::tf32, row_major> a;
  fragment<matrix_b, 16, 16, 8, precision::tf32, row_major> b;
  fragment<accumulator, 16, 16, 8, float> sum[2];
  for (int c = 0; c < 2; ++c) fill_fragment(sum[c], 0);
  for (int k = 0; k < 32; k += 8) {
    load_matrix_sync(a, x + top * 32 + k, 32);
    for (int e = 0; e < a.num_elements; ++e) a.x[e] = __float_to_tf32(a.x[e]);
    for (int c = 0; c < 2; ++c) {
      load_matrix_sync(b, w + k * 32 + c * 16, 32);
      for (int e = 0; e < b.num_elements; ++e) b.x[e] = __float_to_tf32(b.x[e]);
      mma_sync(sum[c], a, b, sum[c]);
    }
  }
  for (int c = 0; c < 2; ++c) store_matrix_sync(y + top * 32 + c * 16, sum[c], 32, mem_row_major);
}
