__global__ void doubling(const int* x, int* y) {
  __shared__ int s[512];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  s[t] = x[i];
  for (int d = 1; d < 512; d *= 2) {
    __syncthreads();
    int v = t >= d ? s[t - d] : 0;
    __syncthreads();
    s[t] += v;
  }
  y[i] = s[t];
}
__global__ void up_and_down(const int* x, int* y) {
  __shared__ int s[512];
  int t = threadIdx.x, i = blockIdx.x * 512 + t;
  s[t] = x[i];
  s[t + 256] = x[i + 256];
  for (int d = 1; d <= blockDim.x; d *= 2) {
    __syncthreads();
    int k = (t + 1) * 2 * d - 1;
    if (k < 512) s[k] += s[k - d];
  }
  for (int d = 128; d > 0; d /= 2) {
    __syncthreads();
    int k = (t + 1) * 2 * d - 1;
    if (k + d < 512) s[k + d] += s[k];
  }
  __syncthreads();
  y[i] = s[t];
  y[i + 256] = s[t + 256];
}
__device__ int warp_scan(int v) {
  for (int d = 1; d < 32; d *= 2) {
    int u = __shfl_up_sync(0xffffffff, v, d);
    if (threadIdx.x % 32 >= d) v += u;
  }
  return v;
}
__global__ void by_warps(const int* x, int* y) {
  __shared__ int s[32];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = warp_scan(x[i]);
  if (t % 32 == 31) s[t / 32] = v;
  __syncthreads();
  if (t < 32) s[t] = warp_scan(t < 16 ? s[t] : 0);
  __syncthreads();
  y[i] = v + (t >= 32 ? s[t / 32 - 1] : 0);
}
