__global__ void by_atomics(const unsigned* keys, int* counts) {
  __shared__ int own[16];
  if (threadIdx.x < 16) own[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&own[keys[blockIdx.x * blockDim.x + threadIdx.x] & 15], 1);
  __syncthreads();
  if (threadIdx.x < 16) counts[threadIdx.x * gridDim.x + blockIdx.x] = own[threadIdx.x];
}

__global__ void by_counting(const unsigned* keys, int* counts) {
  int digit = keys[blockIdx.x * blockDim.x + threadIdx.x] & 15;
  for (int d = 0; d < 16; ++d) {
    int count = __syncthreads_count(digit == d);
    if (threadIdx.x == 0) counts[d * gridDim.x + blockIdx.x] = count;
  }
}
