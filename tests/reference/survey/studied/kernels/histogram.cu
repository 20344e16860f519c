__global__ void direct(const unsigned char* x, int* y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) atomicAdd(&y[x[i]], 1);
}
__global__ void private_bins(const unsigned char* x, int* y, int n) {
  __shared__ int s[256];
  s[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) atomicAdd(&s[x[i]], 1);
  __syncthreads();
  if (s[threadIdx.x]) atomicAdd(&y[threadIdx.x], s[threadIdx.x]);
}
