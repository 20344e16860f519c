__global__ void add_to(const float* x, const int* key, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&y[key[i]], x[i]);
}
__global__ void add_wide(const double* x, const int* key, double* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&y[key[i]], x[i]);
}
