__global__ void axpy(float a, const float* x, float* y, int n) {
  if (blockIdx.x > 0 || threadIdx.x >= 32) return;
  for (int i = threadIdx.x; i < n; i += 32) y[i] += a * x[i];
}
