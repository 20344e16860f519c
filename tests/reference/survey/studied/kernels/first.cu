__global__ void index(int* y) { y[blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x; }
__global__ void square(float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] *= y[i];
}
__global__ void reverse(float* y) {
  __shared__ float s[1024];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  s[threadIdx.x] = y[i];
  __syncthreads();
  y[i] = s[blockDim.x - 1 - threadIdx.x];
}
