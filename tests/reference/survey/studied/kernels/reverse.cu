__global__ void direct(const float* a, float* b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  b[n - 1 - i] = a[i];
}

__global__ void staged(const float* a, float* b, int n) {
  __shared__ float part[256];
  part[255 - threadIdx.x] = a[blockIdx.x * 256 + threadIdx.x];
  __syncthreads();
  b[n - 256 * (blockIdx.x + 1) + threadIdx.x] = part[threadIdx.x];
}
