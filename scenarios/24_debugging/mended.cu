// out[t] = in[0] + ... + in[t]
__global__ void running_sum(
    const float* in, float* out) {
  __shared__ float sums[32];
  const int t = threadIdx.x;
  sums[t] = in[t];
  for (int gap = 1; gap < 32; gap *= 2) {
    __syncthreads();
    float earlier = 0;
    if (t >= gap)
      earlier = sums[t - gap];
    __syncthreads();
    sums[t] += earlier;
  }
  out[t] = sums[t];
}
