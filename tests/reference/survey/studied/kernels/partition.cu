__global__ void each_asks(const int* x, int* y, int* ends, int pivot, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = x[i];
  if (v < pivot) {
    y[atomicAdd(ends, 1)] = v;
  } else {
    y[n - 1 - atomicAdd(ends + 1, 1)] = v;
  }
}

__global__ void block_asks(const int* x, int* y, int* ends, int pivot, int n) {
  __shared__ int counts[2], starts[2];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x < 2) counts[threadIdx.x] = 0;
  __syncthreads();
  int v = x[i], side = v >= pivot;
  int place = atomicAdd(counts + side, 1);
  __syncthreads();
  if (threadIdx.x < 2) starts[threadIdx.x] = atomicAdd(ends + threadIdx.x, counts[threadIdx.x]);
  __syncthreads();
  place += starts[side];
  y[side ? n - 1 - place : place] = v;
}
