// For each query interval, how many of the stored intervals overlap it.
__global__ void nested_loop(const int2* queries, const int2* stored, int* counts, int m) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int2 q = queries[i];
  for (int k = 0; k < m; ++k)
    if (stored[k].x < q.x + q.y && q.x < stored[k].x + stored[k].y) ++counts[i];
}

__global__ void tiled(const int2* queries, const int2* stored, int* counts, int m) {
  __shared__ int2 tile[128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int2 q = queries[i];
  int overlaps = 0;
  for (int first = 0; first < m; first += 128) {
    int size = min(128, m - first);
    if (threadIdx.x < size) tile[threadIdx.x] = stored[first + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < size; ++k) overlaps += tile[k].x < q.x + q.y && q.x < tile[k].x + tile[k].y;
    __syncthreads();
  }
  counts[i] = overlaps;
}
