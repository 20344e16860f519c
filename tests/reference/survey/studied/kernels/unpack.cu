#include <cuda_fp16.h>

// Each byte holds two weights of four bits, and each 64 weights have a scale.
__global__ void by_weight(const unsigned char* packed, const float* scale, __half* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = ((packed[i / 2] >> i % 2 * 4 & 15) - 8) * scale[i / 64];
}

__global__ void by_eights(const unsigned* packed, const float* scale, __half* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned word = packed[i];
  float factor = scale[i / 8];
  for (int k = 0; k < 8; ++k) out[8 * i + k] = (int(word >> 4 * k & 15) - 8) * factor;
}
