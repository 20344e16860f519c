__global__ void in_global(const int* group, const int* value, int* sums) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&sums[group[i]], value[i]);
}

__global__ void in_shared(const int* group, const int* value, int* sums) {
  __shared__ int own[100];
  if (threadIdx.x < 100) own[threadIdx.x] = 0;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&own[group[i]], value[i]);
  __syncthreads();
  if (threadIdx.x < 100) atomicAdd(&sums[threadIdx.x], own[threadIdx.x]);
}
