__global__ void each(const int* x, int* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (x[i] > 40) atomicAdd(y, 1);
}
__global__ void values(const int* x, int* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(y, x[i]);
}
__global__ void by_block(const int* x, int* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int n = __syncthreads_count(x[i] > 40);
  if (threadIdx.x == 0) atomicAdd(y, n);
}
__global__ void via_shared(const int* x, int* y) {
  __shared__ int n;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) n = 0;
  __syncthreads();
  if (x[i] > 40) atomicAdd(&n, 1);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(y, n);
}
