// Two dense layers, 32 wide, with a ReLU between them, in one kernel
#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda::wmma;

__global__ void pairs(const half* x, const half2* w, half2* y) {
  __shared__ half2 ws[2][32][16], hidden[16][16];
  int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.x * 16 + ty;
  for (int k = ty; k < 64; k += 16) ws[k / 32][k % 32][tx] = w[k * 16 + tx];
  __syncthreads();
  half2 zero = __float2half2_rn(0), sum = zero;
  for (int k = 0; k < 32; ++k) sum = __hfma2(__half2half2(x[row * 32 + k]), ws[0][k][tx], sum);
  hidden[ty][tx] = __hmax2(sum, zero);
  __syncwarp();
  sum = zero;
  for (int k = 0; k < 16; ++k) {
    sum = __hfma2(__low2half2(hidden[ty][k]), ws[1][2 * k][tx], sum);
    sum = __hfma2(__high2half2(hidden[ty][k]), ws[1][2 * k + 1][tx], sum);
  }
  y[row * 16 + tx] = sum;
}

template <bool Relu> __device__ void layer(const half* in, int in_pitch, const half* w, half* out, int out_pitch) {
  fragment<matrix_a, 16, 16, 16, half, row_major> a[2];
  fragment<matrix_b, 16, 16, 16, half, row_major> b;
  fragment<accumulator, 16, 16, 16, half> sum;
  for (int k = 0; k < 2; ++k) load_matrix_sync(a[k], in + k * 16, in_pitch);
  for (int c = 0; c < 32; c += 16) {
    fill_fragment(sum, __float2half(0));
    for (int k = 0; k < 2; ++k) {
      load_matrix_sync(b, w + k * 512 + c, 32);
      mma_sync(sum, a[k], b, sum);
    }
    if (Relu)
      for (int e = 0; e < sum.num_elements; ++e) sum.x[e] = __hmax(sum.x[e], __float2half(0));
    store_matrix_sync(out + c, sum, out_pitch, mem_row_major);
  }
}

__global__ void tensor(const half* x, const half* w, half* y) {
  __shared__ __align__(32) half hidden[4][16 * 40];
  int warp = threadIdx.x / 32, top = (blockIdx.x * 4 + warp) * 16;
  layer<true>(x + top * 32, 32, w, hidden[warp], 40);
  __syncwarp();
  layer<false>(hidden[warp], 40, w + 1024, y + top * 32, 32);
}
