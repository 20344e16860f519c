__global__ void plain(const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += 2 * x[i];
}
__global__ void looped(const float* x, float* y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) y[i] += 2 * x[i];
}
__global__ void by_four(const float4* x, float4* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n / 4) return;
  float4 a = x[i], b = y[i];
  y[i] = make_float4(b.x + 2 * a.x, b.y + 2 * a.y, b.z + 2 * a.z, b.w + 2 * a.w);
}
