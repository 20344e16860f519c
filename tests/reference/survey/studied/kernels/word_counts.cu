__global__ void each_adds(const unsigned char* text, int* count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (text[i] == 0 && text[i + 1] != 0) atomicAdd(count, 1);
}

__global__ void block_adds(const unsigned char* text, int* count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int words = __syncthreads_count(text[i] == 0 && text[i + 1] != 0);
  if (threadIdx.x == 0) atomicAdd(count, words);
}
