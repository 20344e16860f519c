// The whole grid steps along together.
__global__ void square(const float* in,
    float* out, int n) {
  int threads = gridDim.x * blockDim.x;
  int t = blockIdx.x * blockDim.x
        + threadIdx.x;
  for (int i = t; i < n; i += threads) {
    out[i] = in[i] * in[i];
  }
}
