// Each block multiplies one pair of 32 by 32 matrices.
__global__ void direct(const float* a, const float* b, float* c) {
  int at = blockIdx.x * 1024, x = threadIdx.x;
  for (int y = threadIdx.y; y < 32; y += blockDim.y) {
    float v = 0;
    for (int k = 0; k < 32; ++k) v += a[at + y * 32 + k] * b[at + k * 32 + x];
    c[at + y * 32 + x] = v;
  }
}
__global__ void staged(const float* a, const float* b, float* c) {
  __shared__ float p[1024], q[1024];
  int at = blockIdx.x * 1024, x = threadIdx.x;
  for (int y = threadIdx.y; y < 32; y += blockDim.y) {
    p[y * 32 + x] = a[at + y * 32 + x];
    q[y * 32 + x] = b[at + y * 32 + x];
  }
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += blockDim.y) {
    float v = 0;
    for (int k = 0; k < 32; ++k) v += p[y * 32 + k] * q[k * 32 + x];
    c[at + y * 32 + x] = v;
  }
}
