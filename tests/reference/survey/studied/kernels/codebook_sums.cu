// Adds every vector of 16 values to the running sum of its code
__global__ void per_vector(const float* x, const int* code, float* sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int d = 0; d < 16; ++d) atomicAdd(&sums[code[i] * 16 + d], x[i * 16 + d]);
}

__global__ void per_value(const float* x, const int* code, float* sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n * 16) atomicAdd(&sums[code[i / 16] * 16 + i % 16], x[i]);
}

__global__ void in_shared(const float* x, const int* code, float* sums, int n) {
  __shared__ float own[256 * 16];
  for (int e = threadIdx.x; e < 4096; e += blockDim.x) own[e] = 0;
  __syncthreads();
  n *= 16;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&own[code[i / 16] * 16 + i % 16], x[i]);
  __syncthreads();
  for (int e = threadIdx.x; e < 4096; e += blockDim.x)
    if (own[e] != 0) atomicAdd(&sums[e], own[e]);
}
