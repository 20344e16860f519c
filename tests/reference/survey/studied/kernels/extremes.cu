__global__ void each(const int* x, int* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicMax(y, x[i]);
  atomicMin(y + 1, x[i]);
}
__global__ void by_warp(const int* x, int* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int high = __reduce_max_sync(0xffffffff, x[i]), low = __reduce_min_sync(0xffffffff, x[i]);
  if (threadIdx.x % 32 == 0) {
    atomicMax(y, high);
    atomicMin(y + 1, low);
  }
}
