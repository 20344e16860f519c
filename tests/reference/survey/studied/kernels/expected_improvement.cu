// Expected gain of each candidate over the best result so far, averaged over several fitted models
__global__ void with_erf(const float* mean, const float* variance, float* gain, int n, int models, float best) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int m = 0; m < models; ++m) {
    float spread = sqrtf(variance[m * n + i]), z = (mean[m * n + i] - best) / spread;
    sum += spread * (z * 0.5 * (1 + erff(z / sqrtf(2))) + expf(-z * z / 2) / sqrt(2 * 3.14159265358979));
  }
  gain[i] = sum / models;
}

__global__ void all_float(const float* mean, const float* variance, float* gain, int n, int models, float best) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float sum = 0;
#pragma unroll 2
    for (int m = 0; m < models; ++m) {
      float v = variance[m * n + i], inverse = rsqrtf(v), z = (mean[m * n + i] - best) * inverse;
      sum += v * inverse * (z * 0.5f * (1 + erff(z * 0.70710678f)) + 0.39894228f * __expf(-0.5f * z * z));
    }
    gain[i] = sum / models;
  }
}
