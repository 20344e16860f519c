__global__ void triad(double* a, const double* b, const double* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = b[i] + 3.0 * c[i];
}
__global__ void twice(double* a, const double* b, const double* c, int n) {
  int i = blockIdx.x * blockDim.x * 2 + threadIdx.x;
  for (int k = 0; k < 2; ++k, i += blockDim.x)
    if (i < n) a[i] = b[i] + 3.0 * c[i];
}
