// The depth of every node of a tree: by climbing to the root, or one round of pointer doubling.
__global__ void climbing(const int* parent, int* depth, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int steps = 0;
  for (int node = i; node != 0 && steps < 64; node = parent[node]) ++steps;
  depth[i] = steps;
}

__global__ void doubling(const int2* links, int2* next, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int2 own = links[i], above = links[own.x];
  next[i] = make_int2(above.x, own.y + above.y);
}
