// Walks a search tree of 32 keys a node, stored level by level; each key is the least under its child.
__global__ void thread_query(const int* tree, const int* queries, int* places, int levels, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int wanted = queries[i], node = 0;
  for (int level = 0; level < levels; ++level) {
    int child = 0;
    while (child < 31 && tree[node * 32 + child + 1] <= wanted) ++child;
    node = node * 32 + child + 1;
  }
  places[i] = node;
}

__global__ void warp_query(const int* tree, const int* queries, int* places, int levels, int n) {
  int lane = threadIdx.x % 32, warps = gridDim.x * blockDim.x / 32;
  for (int q = (blockIdx.x * blockDim.x + threadIdx.x) / 32; q < n; q += warps) {
    int wanted = queries[q], node = 0;
    for (int level = 0; level < levels; ++level)
      node = node * 32 + __popc(__ballot_sync(~0u, tree[node * 32 + lane] <= wanted) | 1);
    if (lane == 0) places[q] = node;
  }
}
