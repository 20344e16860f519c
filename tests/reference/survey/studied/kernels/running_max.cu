__global__ void by_doubling(const int* a, int* b) {
  __shared__ int part[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int t = threadIdx.x, v = part[t] = a[i];
  for (int step = 1; step < 256; step *= 2) {
    __syncthreads();
    if (t >= step) v = max(v, part[t - step]);
    __syncthreads();
    part[t] = v;
  }
  b[i] = v;
}

__global__ void by_warps(const int* a, int* b) {
  __shared__ int last[8];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = a[i];
  for (int step = 1; step < 32; step *= 2) v = max(v, __shfl_up_sync(~0u, v, step));
  if (i % 32 == 31) last[threadIdx.x / 32] = v;
  __syncthreads();
  for (int w = 0; w < threadIdx.x / 32; ++w) v = max(v, last[w]);
  b[i] = v;
}
