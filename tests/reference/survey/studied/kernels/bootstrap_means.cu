__device__ unsigned next_random(unsigned& state) {
  state = state * 1664525u + 1013904223u;
  return state ^ (state >> 15);
}

__device__ float resample(const float* data, int n, unsigned state) {
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += data[__umulhi(next_random(state), n)];
  return sum / n;
}

__global__ void direct(const float* data, const unsigned* seeds, float* means, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  means[i] = resample(data, n, seeds[i]);
}

__global__ void staged(const float* data, const unsigned* seeds, float* means, int n) {
  extern __shared__ float copy[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = threadIdx.x; k < n; k += blockDim.x) copy[k] = data[k];
  __syncthreads();
  means[i] = resample(copy, n, seeds[i]);
}
