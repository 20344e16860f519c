// One round of joining each vertex to its neighbours' least label.
__global__ void thread_vertex(const int* next, const int* label, int* out, int degree) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int least = label[i];
  for (int k = 0; k < degree; ++k) least = min(least, label[next[i * degree + k]]);
  out[i] = least;
}

__global__ void thread_edge(const int* next, const int* label, int* out, int degree) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicMin(&out[i / degree], label[next[i]]);
}
