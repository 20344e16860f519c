// Appends each record to its bucket; neighbouring records often share one.
__global__ void atomic_each(const int* bucket, int* sizes, int* slots, int room, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int b = bucket[i];
  slots[b * room + atomicAdd(&sizes[b], 1)] = i;
}

__global__ void matched(const int* bucket, int* sizes, int* slots, int room, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned active = __ballot_sync(~0u, i < n);
  if (i >= n) return;
  int b = bucket[i], lane = threadIdx.x % 32, first = 0;
  unsigned peers = __match_any_sync(active, b);
  int leader = __ffs(peers) - 1;
  if (lane == leader) first = atomicAdd(&sizes[b], __popc(peers));
  first = __shfl_sync(peers, first, leader);
  slots[b * room + first + __popc(peers & ((1u << lane) - 1))] = i;
}
