#define LOAD               \
  __shared__ float s[256]; \
  int t = threadIdx.x;     \
  int i = blockIdx.x * blockDim.x + threadIdx.x;
__global__ void modulo(const float* x, float* y) {
  LOAD s[t] = x[i];
  __syncthreads();
  for (unsigned d = 1; d < blockDim.x; d *= 2) {
    if (t % (2 * d) == 0) s[t] += s[t + d];
    __syncthreads();
  }
  if (t == 0) y[blockIdx.x] = s[0];
}
__global__ void spread(const float* x, float* y) {
  LOAD s[t] = x[i];
  __syncthreads();
  for (int d = 1; d < blockDim.x; d *= 2) {
    int k = 2 * d * t;
    if (k < blockDim.x) s[k] += s[k + d];
    __syncthreads();
  }
  if (t == 0) y[blockIdx.x] = s[0];
}
__global__ void halves(const float* x, float* y) {
  LOAD s[t] = x[i];
  __syncthreads();
  for (int d = blockDim.x / 2; d > 0; d /= 2) {
    if (t < d) s[t] += s[t + d];
    __syncthreads();
  }
  if (t == 0) y[blockIdx.x] = s[0];
}
__global__ void last_warp(const float* x, float* y) {
  LOAD s[t] = x[i] + x[i + gridDim.x * blockDim.x];
  __syncthreads();
  for (int d = 128; d >= 32; d /= 2) {
    if (t < d) s[t] += s[t + d];
    __syncthreads();
  }
  if (t >= 32) return;
  float v = s[t];
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
  if (t == 0) y[blockIdx.x] = v;
}
