__global__ void thread_lag(const float* a, const float* b, float* out, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < length; ++k) sum += a[k] * b[i + k];
  out[i] = sum;
}

__global__ void four_lags(const float* a, const float* b, float* out, int length) {
  int first = blockIdx.x * blockDim.x * 4 + threadIdx.x;
  float sum[4] = {};
  for (int k = 0; k < length; ++k)
    for (int e = 0; e < 4; ++e) sum[e] += a[k] * b[first + e * blockDim.x + k];
  for (int e = 0; e < 4; ++e) out[first + e * blockDim.x] = sum[e];
}
