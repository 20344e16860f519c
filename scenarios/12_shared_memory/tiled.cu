// The block fetches 16 x 16 pieces together.
__global__ void multiply(const float* a,
    const float* b, float* c, int n) {
  __shared__ float sa[16][16], sb[16][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * 16 + tx;
  int y = blockIdx.y * 16 + ty;
  float sum = 0;
  for (int t = 0; t < n; t += 16) {
    sa[ty][tx] = a[y * n + t + tx];
    sb[ty][tx] = b[(t + ty) * n + x];
#if FIRST
    __syncthreads();  // all are filled
#endif
    for (int k = 0; k < 16; ++k)
      sum += sa[ty][k] * sb[k][tx];
#if SECOND
    __syncthreads();  // all have read
#endif
  }
  c[y * n + x] = sum;
}
