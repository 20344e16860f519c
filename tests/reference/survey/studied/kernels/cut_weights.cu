// For a graph split into 16 parts, the weight of the edges that leave each part.
struct Edge { int from, to, weight; };

__global__ void atomic_each(const Edge* edges, const int* part, unsigned long long* leaving, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    if (part[edges[i].from] != part[edges[i].to]) {
      atomicAdd(&leaving[part[edges[i].from]], edges[i].weight);
      atomicAdd(&leaving[part[edges[i].to]], edges[i].weight);
    }
  }
}

__global__ void block_totals(const Edge* edges, const unsigned char* part, unsigned long long* leaving, int n) {
  __shared__ unsigned own[16];
  if (threadIdx.x < 16) own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    Edge e = edges[i];
    int a = part[e.from], b = part[e.to];
    if (a != b) atomicAdd(&own[a], e.weight), atomicAdd(&own[b], e.weight);
  }
  __syncthreads();
  if (threadIdx.x < 16 && own[threadIdx.x]) atomicAdd(&leaving[threadIdx.x], own[threadIdx.x]);
}
