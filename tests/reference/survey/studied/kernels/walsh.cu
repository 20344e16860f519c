__global__ void in_shared(float* x) {
  __shared__ float s[1024];
  int t = threadIdx.x;
  x += blockIdx.x * 1024;
  s[t] = x[t];
  s[t + 512] = x[t + 512];
  for (int d = 1; d <= blockDim.x; d *= 2) {
    __syncthreads();
    int k = 2 * t - (t & (d - 1));
    float a = s[k], b = s[k + d];
    s[k] = a + b;
    s[k + d] = a - b;
  }
  __syncthreads();
  x[t] = s[t];
  x[t + 512] = s[t + 512];
}
__global__ void in_global(float* x) {
  int t = threadIdx.x;
  x += blockIdx.x * 1024;
  for (int d = 1; d <= blockDim.x; d *= 2) {
    int k = 2 * t - (t & (d - 1));
    float a = x[k], b = x[k + d];
    x[k] = a + b;
    x[k + d] = a - b;
    __syncthreads();
  }
}
