__global__ void in_global(int* x, int* y) {
  int t = threadIdx.x;
  int* s = x + blockIdx.x * blockDim.x;
  for (int d = blockDim.x / 2; d > 0; d >>= 1) {
    if (t < d) s[t] = max(s[t], s[t + d]);
    __syncthreads();
  }
  if (t == 0) y[blockIdx.x] = s[0];
}
__global__ void in_shared(int* x, int* y) {
  extern __shared__ int s[];
  int t = threadIdx.x;
  s[t] = x[blockIdx.x * blockDim.x + t];
  __syncthreads();
  for (int d = blockDim.x / 2; d > 0; d >>= 1) {
    if (t < d) s[t] = max(s[t], s[t + d]);
    __syncthreads();
  }
  if (t == 0) y[blockIdx.x] = s[0];
}
__global__ void by_warps(int* x, int* y) {
  __shared__ int s[32];
  int t = threadIdx.x, v = x[blockIdx.x * blockDim.x + t];
  for (int d = 16; d > 0; d >>= 1) v = max(v, __shfl_xor_sync(0xffffffff, v, d));
  if (t % 32 == 0) s[t / 32] = v;
  __syncthreads();
  if (t >= 32) return;
  v = t < blockDim.x / 32 ? s[t] : 0;
  for (int d = 16; d > 0; d >>= 1) v = max(v, __shfl_xor_sync(0xffffffff, v, d));
  if (t == 0) y[blockIdx.x] = v;
}
