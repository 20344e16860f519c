__device__ unsigned scrambled(unsigned v) {
  v = (v ^ v >> 16) * 0x45d9f3bu;
  v = (v ^ v >> 16) * 0x45d9f3bu;
  return v ^ v >> 16;
}

__global__ void byte_mask(const float* x, float* y, unsigned char* mask) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bool keeps = scrambled(i) % 10 != 0;
  y[i] = keeps ? x[i] * 1.25f : 0;
  mask[i] = keeps;
}

__global__ void bit_mask(const float* x, float* y, unsigned* mask) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bool keeps = scrambled(i) % 10 != 0;
  y[i] = keeps ? x[i] * 1.25f : 0;
  unsigned bits = __ballot_sync(~0u, keeps);
  if (i % 32 == 0) mask[i / 32] = bits;
}
