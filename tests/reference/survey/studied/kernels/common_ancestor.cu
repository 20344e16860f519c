// Parents have smaller numbers than their children.
struct Node { int parent, weight; };

__global__ void via_root(const Node* nodes, const int2* pairs, int* ancestor, int* length, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int path[24], count = 0;
  for (int v = pairs[i].x; v != 0 && count < 24; v = nodes[v].parent) path[count++] = v;
  int v = pairs[i].y, k = 0;
  while (v != 0) {
    while (k < count && path[k] > v) k++;
    if (k < count && path[k] == v) break;
    length[i] += nodes[v].weight;
    v = nodes[v].parent;
  }
  for (k = 0; k < count && path[k] > v; k++) length[i] += nodes[path[k]].weight;
  ancestor[i] = v;
}

__global__ void larger_climbs(const int2* __restrict__ nodes, const int2* pairs, int* ancestor, int* length, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int2 p = pairs[i];
  int sum = 0;
  while (p.x != p.y) {
    int2 node = nodes[max(p.x, p.y)];
    sum += node.y;
    p = make_int2(min(p.x, p.y), node.x);
  }
  ancestor[i] = p.x, length[i] = sum;
}
