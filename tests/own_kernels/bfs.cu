// Each vertex looks for a neighbour in the last level, and writes its own level to a second array.
struct Graph { unsigned vertices; const unsigned *starts, *neighbours; };
__global__ void pull(Graph graph, const unsigned* level, unsigned* next, unsigned* found, unsigned current) {
  unsigned v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= graph.vertices || level[v] != UINT_MAX) return;
  for (unsigned e = graph.starts[v]; e < graph.starts[v + 1]; ++e) {
    if (level[graph.neighbours[e]] == current - 1) {
      next[v] = current;
      atomicAdd(found, 1);
      break;
    }
  }
}
