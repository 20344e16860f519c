// The four sums that a least-squares line needs.
template <typename T>
__device__ T warp_sum(T v) {
  for (int step = 16; step > 0; step /= 2) v += __shfl_xor_sync(~0u, v, step);
  return v;
}

__global__ void trees(const float* x, const float* y, float* sums, int n) {
  __shared__ float s[4][256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int t = threadIdx.x;
  float u = i < n ? x[i] : 0, v = i < n ? y[i] : 0;
  s[0][t] = u;
  s[1][t] = v;
  s[2][t] = u * u;
  s[3][t] = u * v;
  __syncthreads();
  for (int step = 128; step > 0; step /= 2) {
    if (t < step)
      for (int k = 0; k < 4; ++k) s[k][t] += s[k][t + step];
    __syncthreads();
  }
  if (t < 4) atomicAdd(&sums[t], s[t][0]);
}

__global__ void shuffles(const float* x, const float* y, float* sums, int n) {
  float own[4] = {};
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    own[0] += x[i];
    own[1] += y[i];
    own[2] += x[i] * x[i];
    own[3] += x[i] * y[i];
  }
  for (int k = 0; k < 4; ++k) {
    float sum = warp_sum(own[k]);
    if (threadIdx.x % 32 == 0) atomicAdd(&sums[k], sum);
  }
}
