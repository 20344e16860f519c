__global__ void exact(float* y, int terms) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = 0;
  for (int k = 1; k <= terms; ++k) v += sinf(0.001f * i * k) / k;
  y[i] = v;
}
__global__ void fast(float* y, int terms) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = 0;
  for (int k = 1; k <= terms; ++k) v += __fdividef(__sinf(0.001f * i * k), k);
  y[i] = v;
}
