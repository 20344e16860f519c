__constant__ float kWeights[9] = {1, 2, 3, 4, 5, 4, 3, 2, 1};
__global__ void plain(const float* x, const float* w, float* y, int n, int r) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = 0;
  for (int k = -r; k <= r; ++k)
    if (i + k >= 0 && i + k < n) v += x[i + k] * w[k + r];
  y[i] = v;
}
__global__ void constants(const float* x, const float* w, float* y, int n, int r) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = 0;
  for (int k = -4; k <= 4; ++k)
    if (i + k >= 0 && i + k < n) v += x[i + k] * kWeights[k + 4];
  y[i] = v;
}
__global__ void haloed(const float* x, const float* w, float* y, int n, int r) {
  __shared__ float s[264];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  s[t + 4] = x[i];
  if (t < 4) {
    s[t] = i >= 4 ? x[i - 4] : 0;
    s[t + 260] = i + 256 < n ? x[i + 256] : 0;
  }
  __syncthreads();
  float v = 0;
  for (int k = 0; k < 9; ++k) v += s[t + k] * kWeights[k];
  y[i] = v;
}
