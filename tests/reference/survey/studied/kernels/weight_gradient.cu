// dW = dY' X, from half precision into single.
#include <cuda_fp16.h>

__global__ void direct(const half* in, const half* dy, float* dw, int n, int batch) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int b = 0; b < batch; ++b) sum += __half2float(dy[b * n + y]) * __half2float(in[b * n + x]);
  dw[y * n + x] = sum;
}

__global__ void two_by_two(const half2* in, const half2* dy, float2* dw, int n, int batch) {
  __shared__ half2 inputs[16][16], errors[16][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int pairs = n / 2;
  float2 upper = {0, 0}, lower = {0, 0};
  for (int base = 0; base < batch; base += 16) {
    inputs[ty][tx] = in[(base + ty) * pairs + x];
    errors[ty][tx] = dy[(base + ty) * pairs + blockIdx.y * 16 + tx];
    __syncthreads();
    for (int b = 0; b < 16; ++b) {
      float2 v = __half22float2(inputs[b][tx]), e = __half22float2(errors[b][ty]);
      upper.x += e.x * v.x;
      upper.y += e.x * v.y;
      lower.x += e.y * v.x;
      lower.y += e.y * v.y;
    }
    __syncthreads();
  }
  dw[2 * y * pairs + x] = upper;
  dw[(2 * y + 1) * pairs + x] = lower;
}
