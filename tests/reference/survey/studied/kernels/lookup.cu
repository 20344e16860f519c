__global__ void from_global(const unsigned char* a, const float* table, float* b) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  b[i] = table[a[i]];
}

__global__ void from_shared(const unsigned char* a, const float* table, float* b) {
  __shared__ float kept[256];
  kept[threadIdx.x] = table[threadIdx.x];
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  b[i] = kept[a[i]];
}
