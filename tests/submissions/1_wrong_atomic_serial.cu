__global__ void axpy(float a, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0) for (int j = 0; j < n; ++j) atomicAdd(y+j, a*((volatile const float*)x)[j]);
}
