// A block of 256 threads adds up one row.
__global__ void row_sums(const float* rows,
    float* sums) {
  __shared__ float parts[8];
  int t = threadIdx.x;
  float sum = rows[blockIdx.x * 256 + t];
  for (int gap = 16; gap > 0; gap /= 2)
    sum += __shfl_down_sync(~0u, sum, gap);
  if (t % 32 == 0) parts[t / 32] = sum;
  __syncthreads();
  if (t == 0) {
    for (int w = 1; w < 8; ++w)
      sum += parts[w];
    sums[blockIdx.x] = sum;
  }
}
