// Each vertex has its neighbours in a sorted row.
__device__ int in_common(const int* a, const int* b, int degree) {
  int count = 0;
  for (int p = 0, q = 0; p < degree && q < degree;) {
    int u = a[p], v = b[q];
    count += u == v;
    p += u <= v;
    q += v <= u;
  }
  return count;
}

__global__ void thread_vertex(const int* next, int* counts, int degree) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int count = 0;
  for (int k = 0; k < degree; ++k) count += in_common(next + i * degree, next + next[i * degree + k] * degree, degree);
  counts[i] = count;
}

__global__ void thread_edge(const int* next, int* counts, int degree) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&counts[i / degree], in_common(next + i / degree * degree, next + next[i] * degree, degree));
}
