// A sparse matrix in compressed rows times a dense one with 64 columns.
__global__ void each_output(const int* starts, const int* columns, const float* weights, const float* in, float* out) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int e = starts[row]; e < starts[row + 1]; ++e) sum += weights[e] * in[columns[e] * 64 + threadIdx.x];
  out[row * 64 + threadIdx.x] = sum;
}

__global__ void warp_row(const int* starts, const int* columns, const float* weights, const float2* in, float2* out) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float2 sum = {0, 0};
  for (int base = starts[row], end = starts[row + 1]; base < end; base += 32) {
    int count = min(32, end - base), column = lane < count ? columns[base + lane] : 0;
    float weight = lane < count ? weights[base + lane] : 0;
    for (int k = 0; k < count; ++k) {
      float w = __shfl_sync(~0u, weight, k);
      float2 v = in[__shfl_sync(~0u, column, k) * 32 + lane];
      sum.x += w * v.x;
      sum.y += w * v.y;
    }
  }
  out[row * 32 + lane] = sum;
}
