// y = A x for a sparse matrix of dense 4 by 4 blocks.
__global__ void thread_block_row(const int* starts, const int* columns, const float* blocks, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum[4] = {};
  for (int e = starts[i]; e < starts[i + 1]; ++e)
    for (int r = 0; r < 4; ++r)
      for (int c = 0; c < 4; ++c) sum[r] += blocks[e * 16 + r * 4 + c] * x[columns[e] * 4 + c];
  for (int r = 0; r < 4; ++r) y[i * 4 + r] = sum[r];
}

__global__ void thread_row(const int* starts, const int* columns, const float4* blocks, const float4* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int e = starts[i / 4]; e < starts[i / 4 + 1]; ++e) {
    float4 a = blocks[e * 4 + i % 4], v = x[columns[e]];
    sum += a.x * v.x + a.y * v.y + a.z * v.z + a.w * v.w;
  }
  y[i] = sum;
}
