__global__ void block_option(const float* strike, float* price, int steps) {
  __shared__ float value[2][129];
  int t = threadIdx.x;
  value[0][t] = fmaxf(t - strike[blockIdx.x], 0);
  for (int k = steps; k > 0; --k) {
    __syncthreads();
    int from = (steps - k) % 2;
    if (t < k) value[1 - from][t] = 0.5f * value[from][t] + 0.25f * value[from][t + 1];
  }
  if (t == 0) price[blockIdx.x] = value[steps % 2][0];
}

__global__ void thread_option(const float* strike, float* price, int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float value[128];
  for (int t = 0; t <= steps; ++t) value[t] = fmaxf(t - strike[i], 0);
  for (int k = steps; k > 0; --k)
    for (int t = 0; t < k; ++t) value[t] = 0.5f * value[t] + 0.25f * value[t + 1];
  price[i] = value[0];
}
