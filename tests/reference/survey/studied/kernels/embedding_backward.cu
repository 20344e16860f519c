__global__ void each_number(const int* tokens, const float* dy, float* table, int count, int width) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count * width; i += gridDim.x * blockDim.x)
    atomicAdd(&table[tokens[i / width] * width + i % width], dy[i]);
}

__global__ void warp_token(const int* tokens, const float* dy, float* table, int count, int width) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= count) return;
  float* target = table + tokens[row] * width;
  for (int k = lane; k < width; k += 32) atomicAdd(&target[k], dy[row * width + k]);
}
