__global__ void flat(const float* x, float* y, int c, int h, int w) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int u = i % w, v = i / w % h, k = i / (w * h) % c, n = i / (w * h * c);
  y[((n * h + v) * w + u) * c + k] = x[i];
}
__global__ void by_output(const float* x, float* y, int c, int h, int w) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int k = i % c, u = i / c % w, v = i / (c * w) % h, n = i / (w * h * c);
  y[i] = x[((n * c + k) * h + v) * w + u];
}
