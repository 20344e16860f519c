// How many kept tokens each of 64 experts receives, for every layer
__global__ void per_thread(const int* choice, int* load, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int e = choice[blockIdx.y * n + i];
  if (e >= 0) atomicAdd(&load[blockIdx.y * 64 + e], 1);
}

__global__ void matched(const int* choice, int* load, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int e = i < n ? choice[blockIdx.y * n + i] : -1;
  unsigned peers = __match_any_sync(~0u, e);
  if (e >= 0 && threadIdx.x % 32 == __ffs(peers) - 1) atomicAdd(&load[blockIdx.y * 64 + e], __popc(peers));
}

__global__ void in_shared(const int* choice, int* load, int n) {
  __shared__ int counts[64];
  if (threadIdx.x < 64) counts[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    int e = choice[blockIdx.y * n + i];
    if (e >= 0) atomicAdd(&counts[e], 1);
  }
  __syncthreads();
  if (threadIdx.x < 64) atomicAdd(&load[blockIdx.y * 64 + threadIdx.x], counts[threadIdx.x]);
}
