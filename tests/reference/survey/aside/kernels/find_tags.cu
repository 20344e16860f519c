// Lists, in any order, the places where a word begins with '#'.
__device__ bool tag_at(const char* text, int i) { return text[i] == '#' && (i == 0 || text[i - 1] <= ' '); }

__global__ void each_atomic(const char* text, int* places, int* count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (tag_at(text, i)) places[atomicAdd(count, 1)] = i;
}

__global__ void block_list(const char* text, int* places, int* count) {
  __shared__ int list[1024], found, base;
  if (threadIdx.x == 0) found = 0;
  __syncthreads();
  for (int i = blockIdx.x * 2048 + threadIdx.x; i < (blockIdx.x + 1) * 2048; i += blockDim.x)
    if (tag_at(text, i)) list[atomicAdd(&found, 1)] = i;
  __syncthreads();
  if (threadIdx.x == 0) base = atomicAdd(count, found);
  __syncthreads();
  for (int k = threadIdx.x; k < found; k += blockDim.x) places[base + k] = list[k];
}
