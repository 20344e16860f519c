__global__ void by_point(const float* x, const float* centres, int* y, int n, int count, int d) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float best = 1e30f;
  for (int c = 0; c < count; ++c) {
    float v = 0;
    for (int k = 0; k < d; ++k) {
      float e = x[i * d + k] - centres[c * d + k];
      v += e * e;
    }
    if (v < best) {
      best = v;
      y[i] = c;
    }
  }
}
__global__ void by_feature(const float* x, const float* centres, int* y, int n, int count, int d) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float best = 1e30f;
  int which = 0;
  for (int c = 0; c < count; ++c) {
    float v = 0;
    for (int k = 0; k < d; ++k) {
      float e = x[k * n + i] - centres[c * d + k];
      v += e * e;
    }
    if (v < best) {
      best = v;
      which = c;
    }
  }
  y[i] = which;
}
