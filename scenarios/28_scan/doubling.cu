// A block scans SIZE elements.
__global__ void scan(const float* in,
    float* out) {
  __shared__ float s[SIZE];
  int t = threadIdx.x;
  s[t] = in[blockIdx.x * SIZE + t];
  for (int gap = 1; gap < SIZE; gap *= 2) {
    __syncthreads();
    float sum;
    if (t >= gap) sum = s[t - gap] + s[t];
    __syncthreads();
    if (t >= gap) s[t] = sum;
  }
  out[blockIdx.x * SIZE + t] = s[t];
}
