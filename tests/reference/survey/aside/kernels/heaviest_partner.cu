// Each free vertex proposes to the free neighbour with the heaviest edge.
__global__ void thread_vertex(const int* start, const int2* edges, const char* taken, int* partner) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int best = 0, choice = -1;
  if (!taken[i])
    for (int e = start[i]; e < start[i + 1]; ++e) {
      int2 edge = edges[e];
      if (edge.y > best && !taken[edge.x]) best = edge.y, choice = edge.x;
    }
  partner[i] = choice;
}

__global__ void warp_vertex(const int* start, const int2* edges, const char* taken, int* partner) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  int best = 0, choice = -1;
  if (!taken[row])
    for (int e = start[row] + lane; e < start[row + 1]; e += 32) {
      int2 edge = edges[e];
      if (edge.y > best && !taken[edge.x]) best = edge.y, choice = edge.x;
    }
  for (int d = 16; d > 0; d /= 2) {
    int weight = __shfl_down_sync(~0u, best, d), other = __shfl_down_sync(~0u, choice, d);
    if (weight > best) best = weight, choice = other;
  }
  if (lane == 0) partner[row] = choice;
}
