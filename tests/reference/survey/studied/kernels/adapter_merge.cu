// Adds a scaled product of rank 16 to a half-precision weight matrix
#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda::wmma;

__global__ void scalar(const half* a, const half* b, half* w, int n, float scale) {
  int col = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y * 8 + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum += __half2float(a[row * 16 + k]) * __half2float(b[k * n + col]);
  w[row * n + col] = __float2half(__half2float(w[row * n + col]) + scale * sum);
}

__global__ void pairs(const half* a, const half2* b, half2* w, int n, float scale) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  half2 column[16];
  for (int k = 0; k < 16; ++k) column[k] = b[k * (n / 2) + i];
  for (int row = blockIdx.y * 8; row < blockIdx.y * 8 + 8; ++row) {
    half2 sum = __float2half2_rn(0);
    for (int k = 0; k < 16; ++k) sum = __hfma2(__half2half2(a[row * 16 + k]), column[k], sum);
    w[row * (n / 2) + i] = __hfma2(__float2half2_rn(scale), sum, w[row * (n / 2) + i]);
  }
}

__global__ void tensor(const half* a, const half* b, half* w, int n, float scale) {
  int left = (blockIdx.x * 4 + threadIdx.x / 32) * 16, top = blockIdx.y * 16;
  fragment<matrix_a, 16, 16, 16, half, row_major> fa;
  fragment<matrix_b, 16, 16, 16, half, row_major> fb;
  fragment<accumulator, 16, 16, 16, half> sum;
  load_matrix_sync(fa, a + top * 16, 16);
  load_matrix_sync(fb, b + left, n);
  load_matrix_sync(sum, w + top * n + left, n, mem_row_major);
  for (int e = 0; e < fa.num_elements; ++e) fa.x[e] *= __float2half(scale);
  mma_sync(sum, fa, fb, sum);
  store_matrix_sync(w + top * n + left, sum, n, mem_row_major);
}
