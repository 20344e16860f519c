__global__ void pull(const int* neighbour, const float* rank, float* next, int degree) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = 0;
  for (int k = 0; k < degree; ++k) v += rank[neighbour[i * degree + k]];
  next[i] = 0.15f + 0.85f * v / degree;
}

__global__ void push(const int* neighbour, const float* rank, float* next, int degree) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float share = 0.85f * rank[i] / degree;
  for (int k = 0; k < degree; ++k) atomicAdd(next + neighbour[i * degree + k], share);
}
