__global__ void each_adds(const float* a, int* count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (fabsf(a[i]) > 40) atomicAdd(count, 1);
}

__global__ void striding(const float* a, int* count) {
  int own = 0;
  for (int k = 0; k < 12; ++k) own += fabsf(a[(k * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x]) > 40;
  atomicAdd(count, own);
}
