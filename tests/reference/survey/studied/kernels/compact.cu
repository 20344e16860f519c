__global__ void each(const int* x, int* y, int* n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (x[i] % 3 == 0) y[atomicAdd(n, 1)] = 1;
}
__global__ void by_warp(const int* x, int* y, int* n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bool keeps = x[i] % 3 == 0;
  unsigned all = __ballot_sync(0xffffffff, keeps);
  int lane = threadIdx.x % 32, base = 0;
  if (lane == 0) base = atomicAdd(n, __popc(all));
  base = __shfl_sync(0xffffffff, base, 0);
  if (keeps) y[base + __popc(all & ((1u << lane) - 1))] = 1;
}
__global__ void by_block(const int* x, int* y, int* n) {
  __shared__ int kept, base;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) kept = 0;
  __syncthreads();
  int at = x[i] % 3 == 0 ? atomicAdd(&kept, 1) : -1;
  __syncthreads();
  if (threadIdx.x == 0) base = atomicAdd(n, kept);
  __syncthreads();
  if (at >= 0) y[base + at] = 1;
}
