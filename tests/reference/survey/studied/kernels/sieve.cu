__global__ void thread_factor(unsigned char* struck, int n) {
  int factor = blockIdx.x * blockDim.x + threadIdx.x + 200;
  for (int k = 2 * factor; k < n; k += factor) struck[k] = 1;
}

__global__ void block_factor(unsigned char* struck, int n) {
  int factor = blockIdx.x + 200;
  for (int k = (2 + threadIdx.x) * factor; k < n; k += blockDim.x * factor) struck[k] = 1;
}
