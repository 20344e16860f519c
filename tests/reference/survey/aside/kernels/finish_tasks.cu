// One round of a topological sort: finished tasks release those that wait for them.
__global__ void thread_task(const int* finished, const int* start, const int* next, int* waiting, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int task = finished[i], end = start[task + 1];
  for (int e = start[task]; e < end; ++e) atomicSub(waiting + next[e], 1);
}

__global__ void four_lanes(const int* finished, const int* start, const int* next, int* waiting, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < 4 * n; i += gridDim.x * blockDim.x) {
    int task = finished[i / 4], end = start[task + 1];
    for (int e = start[task] + i % 4; e < end; e += 4) atomicSub(waiting + next[e], 1);
  }
}
