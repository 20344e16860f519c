__global__ void push(const int* edges, const int* level, int* next, int degree) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (level[i] == 1)
    for (int k = 0; k < degree; ++k) next[edges[i * degree + k]] = 1;
}
__global__ void pull(const int* edges, const int* level, int* next, int degree) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < degree; ++k)
    if (level[edges[i * degree + k]] == 1) {
      next[i] = 1;
      break;
    }
}
