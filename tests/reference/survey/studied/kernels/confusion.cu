__global__ void in_global(const int* truth, const int* guess, int* table) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&table[truth[i] * 20 + guess[i]], 1);
}

__global__ void in_shared(const int* truth, const int* guess, int* table) {
  __shared__ int own[400];
  for (int k = threadIdx.x; k < 400; k += blockDim.x) own[k] = 0;
  __syncthreads();
  for (int k = 0; k < 8; ++k) {
    int i = (blockIdx.x * 8 + k) * blockDim.x + threadIdx.x;
    atomicAdd(&own[truth[i] * 20 + guess[i]], 1);
  }
  __syncthreads();
  for (int k = threadIdx.x; k < 400; k += blockDim.x) atomicAdd(&table[k], own[k]);
}
