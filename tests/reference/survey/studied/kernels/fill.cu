__global__ void words(int* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = i;
}
__global__ void quads(int4* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = make_int4(4 * i, 4 * i + 1, 4 * i + 2, 4 * i + 3);
}
__global__ void runs(int* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < 8; ++k) y[8 * i + k] = 8 * i + k;
}
