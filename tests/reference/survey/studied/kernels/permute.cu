__global__ void gather(const float* x, const int* at, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = x[at[i]];
}
__global__ void scatter(const float* x, const int* at, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[at[i]] = x[i];
}
