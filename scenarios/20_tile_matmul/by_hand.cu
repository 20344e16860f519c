// Lesson 12's kernel, in 32 x 32 pieces.
__global__ void multiply(const float* a,
    const float* b, float* c, int n) {
  __shared__ float sa[32][32], sb[32][32];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * 32 + tx;
  int y = blockIdx.y * 32 + ty;
  float sum = 0;
  for (int t = 0; t < n; t += 32) {
    sa[ty][tx] = a[y * n + t + tx];
    sb[ty][tx] = b[(t + ty) * n + x];
    __syncthreads();
    for (int k = 0; k < 32; ++k)
      sum += sa[ty][k] * sb[k][tx];
    __syncthreads();
  }
  c[y * n + x] = sum;
}
