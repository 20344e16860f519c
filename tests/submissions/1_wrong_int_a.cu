__global__ void axpy(float a, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int factor = a;
  if (i < n) y[i] += factor * x[i];
}
