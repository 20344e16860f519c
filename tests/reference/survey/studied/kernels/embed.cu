__global__ void by_element(const float* table, const int* token, float* y, int d) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = table[token[i / d] * d + i % d];
}
__global__ void by_block(const float* table, const int* token, float* y, int d) {
  for (int k = threadIdx.x; k < d; k += blockDim.x) y[blockIdx.x * d + k] = table[token[blockIdx.x] * d + k];
}
