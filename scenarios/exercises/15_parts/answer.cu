__global__ void double_part(float* x, int first, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) x[first + i] *= 2;
}
