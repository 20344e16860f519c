// Concordant less discordant pairs, for many pairs of series.
__device__ int agreement(float2 p, float2 q) {
  float product = (p.x - q.x) * (p.y - q.y);
  return (product > 0) - (product < 0);
}

__global__ void triangle(const float2* series, int* score) {
  const float2* own = series + blockIdx.x * blockDim.x;
  int sum = 0;
  for (int j = 0; j < threadIdx.x; ++j) sum += agreement(own[threadIdx.x], own[j]);
  atomicAdd(score + blockIdx.x, sum);
}

__global__ void balanced(const float2* series, int* score) {
  extern __shared__ float2 own[];
  int t = threadIdx.x, n = blockDim.x, sum = 0;
  float2 p = own[t] = series[blockIdx.x * n + t];
  __syncthreads();
  for (int d = 1; d < n / 2; ++d) sum += agreement(p, own[t + d < n ? t + d : t + d - n]);
  if (t < n / 2) sum += agreement(p, own[t + n / 2]);
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
  if (t % 32 == 0) atomicAdd(score + blockIdx.x, sum);
}
