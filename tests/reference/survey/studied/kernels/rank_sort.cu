// Sorts each block's keys by counting, for every key, those that come before it.
__device__ int rank_of(const float* keys, int own, int length) {
  float key = keys[own];
  int rank = 0;
  for (int k = 0; k < length; ++k) rank += keys[k] < key || (keys[k] == key && k < own);
  return rank;
}

__global__ void in_global(const float* keys, float* sorted) {
  int first = blockIdx.x * blockDim.x;
  sorted[first + rank_of(keys + first, threadIdx.x, blockDim.x)] = keys[first + threadIdx.x];
}

__global__ void in_shared(const float* keys, float* sorted) {
  extern __shared__ float copy[];
  int first = blockIdx.x * blockDim.x;
  copy[threadIdx.x] = keys[first + threadIdx.x];
  __syncthreads();
  sorted[first + rank_of(copy, threadIdx.x, blockDim.x)] = copy[threadIdx.x];
}
