// Richardson extrapolation of estimates made with halved steps
__device__ __forceinline__ float limit(const float* estimates, int stride, int levels) {
  float table[16], factor = 1;
  for (int k = 0; k < levels; ++k) table[k] = estimates[k * stride];
  for (int round = 1; round < levels; ++round) {
    factor *= 4;
    float weight = 1 / (factor - 1);
    for (int k = levels - 1; k >= round; --k) table[k] += (table[k] - table[k - 1]) * weight;
  }
  return table[levels - 1];
}

__global__ void any_depth(const float* estimates, float* out, int n, int levels) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = limit(estimates + i, n, levels);
}

template <int Levels> __global__ void fixed_depth(const float* estimates, float* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = limit(estimates + i, n, Levels);
}
