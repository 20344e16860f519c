// One round of shortest paths, from the old distances to the new.
const int unreached = 1000000;

__global__ void push(const int* start, const int* other, const int* length, const int* old, int* next, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n || old[i] >= unreached) return;
  for (int e = start[i]; e < start[i + 1]; ++e) atomicMin(&next[other[e]], old[i] + length[e]);
}

__global__ void pull(const int* start, const int* other, const int* length, const int* old, int* next, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int best = old[i];
  for (int e = start[i]; e < start[i + 1]; ++e) best = min(best, old[other[e]] + length[e]);
  next[i] = best;
}
