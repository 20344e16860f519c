__global__ void by_block(const float* x, float* y, int n) {
  __shared__ float s[128];
  int t = threadIdx.x;
  x += blockIdx.x * n;
  float v = 0;
  for (int k = t; k < n; k += 128) v += __expf(x[k]);
  s[t] = v;
  __syncthreads();
  for (int d = 64; d > 0; d /= 2) {
    if (t < d) s[t] += s[t + d];
    __syncthreads();
  }
  if (t == 0) atomicAdd(y, logf(s[0]) - x[0]);
}
__global__ void by_warp(const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x += i / 32 * n;
  float v = 0;
  for (int k = i % 32; k < n; k += 32) v += __expf(x[k]);
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
  if (i % 32 == 0) atomicAdd(y, logf(v) - x[0]);
}
