__global__ void block_adds(const int* a, const int* b, unsigned long long* total) {
  __shared__ unsigned sum;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, __popc(a[i] ^ b[i]));
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, (unsigned long long)sum);
}

__global__ void warp_adds(const int* a, const int* b, unsigned long long* total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sum = __reduce_add_sync(0xffffffff, __popc(a[i] ^ b[i]));
  if (threadIdx.x % 32 == 0) atomicAdd(total, (unsigned long long)sum);
}
