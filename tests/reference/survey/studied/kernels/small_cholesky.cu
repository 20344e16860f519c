// Factors many 5 by 5 matrices, each with a ridge added to its diagonal.
__device__ void factor(float* matrix, int stride, float ridge) {
  float l[5][5];
#pragma unroll
  for (int r = 0; r < 5; ++r)
    for (int c = 0; c <= r; ++c) l[r][c] = matrix[(r * 5 + c) * stride];
#pragma unroll
  for (int r = 0; r < 5; ++r) {
#pragma unroll
    for (int c = 0; c <= r; ++c) {
      float rest = l[r][c];
      for (int k = 0; k < c; ++k) rest -= l[r][k] * l[c][k];
      l[r][c] = c == r ? sqrtf(rest + ridge) : rest / l[c][c];
      matrix[(r * 5 + c) * stride] = l[r][c];
    }
  }
}

__global__ void packed(float* matrices, int count, float ridge) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) factor(matrices + 25 * i, 1, ridge);
}

__global__ void interleaved(float* matrices, int count, float ridge) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) factor(matrices + i, count, ridge);
}
