#include <cuda_fp16.h>

// Each sample has its own scale and shift for every channel.
__global__ void scalar(const __half* in, const __half* scale, const __half* shift, __half* out, int width) {
  int at = (blockIdx.y * gridDim.x + blockIdx.x) * width, own = blockIdx.y * width;
  for (int c = threadIdx.x; c < width; c += blockDim.x) {
    float gain = 1 + __half2float(scale[own + c]);
    out[at + c] = __float2half(__half2float(in[at + c]) * gain + __half2float(shift[own + c]));
  }
}

__global__ void pairs(const __half2* in, const __half2* scale, const __half2* shift, __half2* out, int width) {
  int at = (blockIdx.y * gridDim.x + blockIdx.x) * width, own = blockIdx.y * width;
  __half2 one = __float2half2_rn(1);
  for (int c = threadIdx.x; c < width; c += blockDim.x)
    out[at + c] = __hfma2(in[at + c], __hadd2(one, scale[own + c]), shift[own + c]);
}
