// Each block solves a triangular system of 64.
__global__ void block_system(const float* a, float* b) {
  __shared__ float x[64];
  int t = threadIdx.x;
  const float* own = a + blockIdx.x * 4096;
  float v = b[blockIdx.x * 64 + t];
  for (int k = 0; k < 64; ++k) {
    if (t == k) x[k] = v;
    __syncthreads();
    if (t > k) v -= own[k * 64 + t] / 64 * x[k];
  }
  b[blockIdx.x * 64 + t] = v;
}

__global__ void by_rows(const float* a, float* b) {
  __shared__ float x[64];
  int t = threadIdx.x;
  const float* own = a + blockIdx.x * 4096;
  float v = b[blockIdx.x * 64 + t];
  for (int k = 0; k < 64; ++k) {
    if (t == k) x[k] = v;
    __syncthreads();
    if (t > k) v -= own[t * 64 + k] / 64 * x[k];
  }
  b[blockIdx.x * 64 + t] = v;
}
